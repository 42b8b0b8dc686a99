// File system events, which wake the reader of a quiet source. All sources share one watch of a folder.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FSWatcher } from 'chokidar';
import { UNDEFINED_IF_MISSING } from './system.ts';

/** An event costs more than a poll, so a path with this many events in a second is muted and polled instead. */
const MAX_EVENTS_A_SECOND = 5;
const POLL_MILLIS = 250;
/** A muted folder tries events again once none of its files has been busy for so many polls. */
const CALM_POLLS = 40;
/** The system limits how many watches a user has in all. A folder with more followed files than this is never muted. */
const MAX_FILE_WATCHES_A_FOLDER = 500;
/** A source's folders past this many are only polled. */
const MAX_FOLDERS = 2048;

/**
 * `path` is a file that may have been written. It is absent where a name may have come or gone. Returns whether that file
 * is still busy, so that it needs no events.
 */
export type Listener = (path?: string) => boolean;

/** Gives raw events and no more. By default, chokidar examines the file, or the whole folder, after each event. */
class RawEvents extends FSWatcher {
  override _throttle(): false {
    return false;
  }
}

/** Changes whenever a name in the folder comes or goes. */
function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, UNDEFINED_IF_MISSING);
    return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch {
    return undefined;
  }
}

const muted = new Set<PathWatch>();
let pollTimer: NodeJS.Timeout | undefined;

function pollMuted(): void {
  for (const watch of muted) watch.poll();
  if (muted.size > 0) return;
  clearInterval(pollTimer);
  pollTimer = undefined;
}

interface Handlers {
  /** `name` is that of an entry in a watched folder. `renamed` is true unless the event was a write. */
  event(renamed: boolean, name: string): void;
  /** Called when events may have been missed. */
  missed(): void;
  /** Called when there are too many events. Returns whether to mute the watch. */
  noisy(): boolean;
  /** Called a few times a second while the watch is muted. Returns whether to keep it so. */
  poll(): boolean;
}

/** Watches one file or folder through chokidar or, while it is muted, by polling. */
class PathWatch {
  /** The system refused the watch, as it does at the user's limit. */
  failed = false;
  readonly #path: string;
  readonly #handlers: Handlers;
  #watcher: FSWatcher | undefined;
  #events = 0;
  #countedFrom = 0;

  constructor(path: string, handlers: Handlers) {
    this.#path = path;
    this.#handlers = handlers;
    this.#listen();
  }

  poll(): void {
    if (!this.#handlers.poll()) this.#listen();
  }

  close(): void {
    muted.delete(this);
    void this.#watcher?.close();
    this.#watcher = undefined;
  }

  #listen(): void {
    this.close();
    this.#watcher = new RawEvents({ persistent: false, ignoreInitial: true, depth: 0, atomic: false })
      .on('raw', (event, name) => this.#onEvent(event !== 'change', name ?? ''))
      .on('ready', () => this.#handlers.missed())
      .on('error', () => {
        this.failed = true;
        this.#handlers.missed();
      })
      .add(this.#path);
  }

  #onEvent(renamed: boolean, name: string): void {
    this.#handlers.event(renamed, name);
    const now = performance.now();
    if (now - this.#countedFrom > 1000) [this.#countedFrom, this.#events] = [now, 0];
    if (++this.#events <= MAX_EVENTS_A_SECOND || !this.#handlers.noisy()) return;
    this.close();
    muted.add(this);
    pollTimer ??= setInterval(pollMuted, POLL_MILLIS).unref();
    // Closing a watch drops the events that are still queued for it.
    this.#handlers.missed();
  }
}

/** The files that one source follows in a folder, each as its real path and its key. */
type Followed = ReadonlyMap<string, string>;

/**
 * Watches one folder for all the sources that have files in it. A folder's watch reports every write to every file in
 * it. So when one of them is busy the folder is muted, and each followed file gets a watch of its own.
 */
class FolderWatch {
  readonly #followedBy = new Map<Listener, Followed>();
  readonly #files = new Map<string, { key: string; listeners: Set<Listener>; watch?: PathWatch }>();
  readonly #watch: PathWatch;
  /** Once a folder has been muted its files keep their own watches, since it is likely to be muted again. */
  #watchesFiles = false;
  #calmPolls = 0;
  #stamp: string | undefined;

  constructor(path: string) {
    this.#watch = new PathWatch(path, {
      event: (renamed, name) => (renamed ? this.#tellAll() : this.#tellOf(join(path, name))),
      missed: () => this.#tellAll(),
      noisy: () => {
        if (!this.#watchFiles()) return false;
        this.#calmPolls = 0;
        this.#stamp = stampOf(path);
        return true;
      },
      poll: () => {
        const before = this.#stamp;
        this.#stamp = stampOf(path);
        if (this.#stamp !== before) this.#tellAll();
        return ++this.#calmPolls < CALM_POLLS;
      },
    });
  }

  /** Whether a change in it may go unreported. */
  failed(listener: Listener): boolean {
    const paths = this.#watchesFiles ? [...this.#followedBy.get(listener)!.keys()] : [];
    return this.#watch.failed || paths.some((path) => this.#files.get(path)!.watch?.failed);
  }

  /** Replaces the files that `listener` follows here. */
  subscribe(listener: Listener, followed: Followed): void {
    for (const path of this.#followedBy.get(listener)?.keys() ?? []) {
      if (followed.has(path)) continue;
      const { listeners, watch } = this.#files.get(path)!;
      listeners.delete(listener);
      if (listeners.size > 0) continue;
      watch?.close();
      this.#files.delete(path);
    }
    this.#followedBy.set(listener, followed);
    for (const [path, key] of followed) {
      const file = this.#files.get(path) ?? { key, listeners: new Set() };
      this.#files.set(path, file);
      file.listeners.add(listener);
      // A file's watch stays with its inode, so a new file under the same name needs a new one.
      if (file.key !== key) {
        file.watch?.close();
        file.watch = undefined;
        file.key = key;
      }
      if (this.#watchesFiles) file.watch ??= this.#watchFile(path);
    }
  }

  /** Returns true if that was the last listener, and the watch is closed. */
  unsubscribe(listener: Listener): boolean {
    this.subscribe(listener, new Map());
    this.#followedBy.delete(listener);
    if (this.#followedBy.size === 0) this.#watch.close();
    return this.#followedBy.size === 0;
  }

  #watchFiles(): boolean {
    if (this.#files.size > MAX_FILE_WATCHES_A_FOLDER) return false;
    this.#watchesFiles = true;
    for (const [path, file] of this.#files) file.watch ??= this.#watchFile(path);
    return true;
  }

  #watchFile(path: string): PathWatch {
    return new PathWatch(path, {
      event: (renamed) => (renamed ? this.#tellAll() : this.#tellOf(path)),
      missed: () => this.#tellOf(path),
      noisy: () => true,
      poll: () => {
        this.#calmPolls = 0;
        return this.#tellOf(path);
      },
    });
  }

  #tellOf(path: string): boolean {
    let busy = false;
    for (const listener of this.#files.get(path)?.listeners ?? []) busy = listener(path) || busy;
    return busy;
  }

  #tellAll(): void {
    for (const listener of this.#followedBy.keys()) listener();
  }
}

const folderWatches = new Map<string, FolderWatch>();

/** Tells one source of activity in its folders. Events may be missed, so they only bring the next check forward. */
export class Watcher {
  readonly #listener: Listener;
  #keys = new Set<string>();

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /**
   * Watches these folders and no others, and reports writes to these files, given as real path and key. Returns whether
   * events cover all the folders. A remote one is not watched: that could hang, and would miss other machines' writes.
   */
  watch(folders: { real: string; key: string; remote: boolean }[], files: Followed): boolean {
    const byFolder = new Map(folders.map(({ real }) => [real, new Map<string, string>()]));
    for (const [path, key] of files) byFolder.get(dirname(path))?.set(path, key);
    const keys = new Set<string>();
    let covered = true;
    for (const { real, key, remote } of folders) {
      if (remote || keys.size >= MAX_FOLDERS) {
        covered = false;
        continue;
      }
      const watch = folderWatches.get(key) ?? new FolderWatch(real);
      folderWatches.set(key, watch);
      watch.subscribe(this.#listener, byFolder.get(real)!);
      keys.add(key);
      if (watch.failed(this.#listener)) covered = false;
    }
    for (const key of this.#keys) {
      if (!keys.has(key) && folderWatches.get(key)!.unsubscribe(this.#listener)) folderWatches.delete(key);
    }
    this.#keys = keys;
    return covered;
  }

  close(): void {
    this.watch([], new Map());
  }
}
