import { join } from 'node:path';
import { FSWatcher } from 'chokidar';
import type { Folder } from './disk.ts';

/** Watches count against a limit of the whole user's. Folders past this many are only polled. */
const MAX_FOLDERS = 2048;

/** Gives a folder's raw events and no more. As it comes, chokidar examines every file in it after each write. */
class EventsOnly extends FSWatcher {
  override _readdirp(): undefined {}
}

/** Reports activity in folders. Events may be missed, so they only bring the next look forward. */
export class Watcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #onEvent: (path: string, written: boolean) => void;

  /** An event that is not `written` is a name that came or went. */
  constructor(onEvent: (path: string, written: boolean) => void) {
    this.#onEvent = onEvent;
  }

  /** Watches these folders and no others. */
  watch(folders: Iterable<Folder | undefined>): void {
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
        .on('raw', (event, name) => this.#onEvent(join(path, name ?? ''), event === 'change'))
        // Covers what happened before the watch began.
        .on('ready', () => this.#onEvent(path, false))
        .on('error', () => {});
      this.#watchers.set(key, watcher.add(path));
    }
  }
}
