import { join } from 'node:path';
import { FSWatcher } from 'chokidar';
import type { Folder } from './disk.ts';

/** Watches count against a limit of the whole user's. Folders past this many are only polled. */
const MAX_FOLDERS = 2048;

/** Past this many events in so many milliseconds, looking at fixed times is cheaper than hearing of every write. */
const STORM = { events: 200, millis: 400 };
const REST = { ticks: 200, millis: 25 };

/** Gives a folder's raw events and no more. As it comes, chokidar examines every file in it after each write. */
class EventsOnly extends FSWatcher {
  override _readdirp(): undefined {}
}

/** Reports activity in folders. Events may be missed, so they only bring the next look forward. */
export class Watcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #onEvent: (path: string, written: boolean) => void;
  #mayRest = false;
  #resting: NodeJS.Timeout | undefined;
  #events = 0;
  #countedFrom = 0;

  /** An event that is not `written` is a name that came or went. */
  constructor(onEvent: (path: string, written: boolean) => void) {
    this.#onEvent = onEvent;
  }

  /** Watches these folders and no others. With `mayRest`, a look at them all is cheap enough to replace events. */
  watch(folders: Iterable<Folder | undefined>, mayRest = false): void {
    if (this.#resting) return;
    this.#mayRest = mayRest;
    const wanted = new Map<string, string>();
    for (const folder of folders) {
      if (folder && wanted.size < MAX_FOLDERS) {
        wanted.set(`${folder.stats.ino}:${folder.stats.birthtimeMs}:${folder.real}`, folder.real);
      }
    }
    for (const [key, watcher] of this.#watchers) {
      if (wanted.has(key)) continue;
      this.#watchers.delete(key);
      void watcher.close();
    }
    for (const [key, path] of wanted) {
      if (this.#watchers.has(key)) continue;
      const watcher = new EventsOnly({ persistent: false, ignoreInitial: true, depth: 0, atomic: false })
        .on('raw', (event, name) => this.#hear(join(path, name ?? ''), event === 'change'))
        // Covers what happened before the watch began.
        .on('ready', () => this.#onEvent(path, false))
        .on('error', () => {});
      this.#watchers.set(key, watcher.add(path));
    }
  }

  close(): void {
    this.#stopResting();
    this.watch([]);
  }

  #hear(path: string, written: boolean): void {
    this.#onEvent(path, written);
    if (++this.#events < STORM.events) return;
    const now = performance.now();
    if (this.#mayRest && now - this.#countedFrom < STORM.millis) this.#rest();
    this.#events = 0;
    this.#countedFrom = now;
  }

  #rest(): void {
    this.close();
    let ticks = 0;
    this.#resting = setInterval(() => {
      if (++ticks === REST.ticks) this.#stopResting();
      this.#onEvent('', false);
    }, REST.millis).unref();
  }

  #stopResting(): void {
    clearInterval(this.#resting);
    this.#resting = undefined;
  }
}
