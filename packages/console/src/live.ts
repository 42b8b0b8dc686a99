// Keeps the answers on a page up to date.
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { type ApiError, api, request } from './api.ts';
import { isReturn } from './route.tsx';
import { shared } from './shared.ts';

const RECONNECT_MILLIS = 2000;
const MOST_REMEMBERED = 40;

/** A hidden tab asks for nothing, and holds none of the browser's few connections. */
const visible = shared(!document.hidden);
document.addEventListener('visibilitychange', () => visible.set(!document.hidden));

const loaders = new Set<() => Promise<void>>();

/** Loads all that is on the page again, and resolves once the answers are in. */
export const refresh = (): Promise<unknown> => Promise.all([...loaders].map((load) => load()));

/** What recent views showed, by path, so that Back can draw them at once and at their full height. */
export function viewMemory<T>() {
  const values = new Map<string, T>();
  return {
    recall: (path: string) => (isReturn() ? values.get(path) : undefined),
    keep(path: string, value: T): void {
      values.delete(path);
      values.set(path, value);
      if (values.size > MOST_REMEMBERED) values.delete(values.keys().next().value!);
    },
  };
}
const answers = viewMemory<unknown>();

export interface Live<T> {
  /** The last answer stays through an error. */
  data?: T;
  error?: ApiError;
  loadedAt?: number;
  /** `data` is from an earlier visit or another path, and only stands in until the answer comes. */
  isStale?: boolean;
}

interface LiveOptions {
  everyMillis?: number;
  limitMillis?: number;
  /** Load it only once for each path. */
  once?: boolean;
  /** Leave it out of `refresh`, as it is costly and notifications do not change it. */
  onTimerOnly?: boolean;
}

/** Runs `task` one at a time. Calls that come while it runs share one more run. */
function serially(task: () => Promise<void>): () => Promise<void> {
  let [running, queued]: (Promise<void> | undefined)[] = [];
  return function run(): Promise<void> {
    if (running) {
      queued ??= running.then(() => {
        queued = undefined;
        return run();
      });
      return queued;
    }
    running = task().finally(() => {
      running = undefined;
    });
    return running;
  };
}

/** The answer to a GET, loaded again at every `refresh` and after `everyMillis`. With no `path`, nothing is loaded. */
export function useLive<T>(path: string | undefined, options: LiveOptions = {}): Live<T> {
  const { everyMillis = 10_000, limitMillis, once, onTimerOnly } = options;
  const [state, setState] = useState<Live<T> & { path?: string }>({});
  const isOn = visible.use() && !once;

  // A layout effect, so that the request does not wait for a paint.
  useLayoutEffect(() => {
    if (path === undefined) return;
    let [isCurrent, timer] = [true, 0];
    const load = serially(async () => {
      window.clearTimeout(timer);
      if (!isCurrent) return;
      const outcome = await api<T>(path, { limitMillis }).then(
        (data) => ({ data, loadedAt: Date.now(), error: undefined }),
        (error) => ({ error }),
      );
      if (!isCurrent) return;
      if ('data' in outcome) answers.keep(path, outcome.data);
      setState((before) => ({ ...(before.path === path && before), ...outcome, path }));
      if (isOn) timer = window.setTimeout(load, everyMillis);
    });
    if (isOn && !onTimerOnly) loaders.add(load);
    if (isOn || state.path !== path) void load();
    return () => {
      isCurrent = false;
      loaders.delete(load);
      window.clearTimeout(timer);
    };
  }, [path, isOn, everyMillis]);

  if (path === undefined) return {};
  return state.path === path ? state : { data: (answers.recall(path) as T) ?? state.data, isStale: true };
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
      // The stream's opening lines count too, as something may have happened while there was no connection.
      for (let piece = await reader.read(); !piece.done; piece = await reader.read())
        if (piece.value.trim() !== ':') void refresh();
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
