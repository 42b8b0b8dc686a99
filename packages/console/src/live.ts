import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type ApiError, api, request } from './api.ts';
import { shared } from './shared.ts';

const RECONNECT_MILLIS = 2000;

/** A hidden tab asks for nothing, and holds none of the browser's few connections. */
const visible = shared(!document.hidden);
document.addEventListener('visibilitychange', () => visible.set(!document.hidden));

const revision = shared(0);

/** Has all that is on the page loaded again. */
export const refresh = (): void => revision.set(revision.get() + 1);

export interface Live<T> {
  /** The last answer stays through an error. */
  data?: T;
  error?: ApiError;
  loadedAt?: number;
}

/** The answer to a GET, loaded again at every `refresh` and after `everyMillis`. One request is under way at a time. */
export function useLive<T>(path: string, { everyMillis = 10_000, paused = false } = {}): Live<T> {
  const [state, setState] = useState<Live<T> & { path?: string }>({});
  const load = useRef(() => {});
  const isOn = visible.use() && !paused;
  const seen = revision.use();

  // Layout effects, so that the request does not wait for a paint.
  useLayoutEffect(() => {
    let [isCurrent, isBusy, isStale, timer] = [true, false, false, 0];
    load.current = async () => {
      isStale = isBusy;
      if (isBusy) return;
      isBusy = true;
      window.clearTimeout(timer);
      const outcome = await api<T>(path).then(
        (data) => ({ data, loadedAt: Date.now(), error: undefined }),
        (error) => ({ error }),
      );
      isBusy = false;
      if (!isCurrent) return;
      setState((before) => ({ ...(before.path === path && before), ...outcome, path }));
      if (isOn) timer = window.setTimeout(load.current, isStale ? 0 : everyMillis);
    };
    return () => {
      isCurrent = false;
      window.clearTimeout(timer);
    };
  }, [path, isOn, everyMillis]);

  const trigger = isOn && seen;
  useLayoutEffect(() => {
    if (isOn || state.path !== path) load.current();
  }, [path, trigger]);
  return state;
}

/** Refreshes at each notification. `EventSource` cannot send the token, so this reads the stream itself. */
export function useEvents(): boolean {
  const [connected, setConnected] = useState(false);
  const isVisible = visible.use();
  useEffect(() => {
    if (!isVisible) return;
    const ending = new AbortController();
    async function listen() {
      const { body } = await request('api/v1/events?sample=true', { signal: ending.signal });
      setConnected(true);
      const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
      // The greeting counts too: something may have happened while there was no connection.
      for (let piece = await reader.read(); !piece.done; piece = await reader.read())
        if (piece.value.trim() !== ':') refresh();
    }
    void (async () => {
      while (!ending.signal.aborted) {
        await listen().catch(() => {});
        if (!ending.signal.aborted) setConnected(false);
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MILLIS));
      }
    })();
    return () => ending.abort();
  }, [isVisible]);
  return connected;
}
