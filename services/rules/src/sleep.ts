import type { Store } from './store/store.ts';

/** `until` is null with no end set. */
type Nap = { since: number; until: number | null };

/** Whether entries are being ignored. It is stored, so that a restart in the middle of maintenance pages nobody. */
export class Sleep {
  #store: Store;
  #nap: Nap | null = null;

  private constructor(store: Store) {
    this.#store = store;
  }

  static async load(store: Store): Promise<Sleep> {
    const sleep = new Sleep(store);
    await sleep.refresh();
    return sleep;
  }

  async refresh(): Promise<void> {
    this.#nap = ((await this.#store.setting('sleep')) ?? null) as Nap | null;
  }

  /** Undefined while awake. */
  get nap(): Nap | undefined {
    return this.#nap && Date.now() < (this.#nap.until ?? Infinity) ? this.#nap : undefined;
  }

  begin(millis: number | undefined): Promise<void> {
    return this.#set({
      since: this.nap?.since ?? Date.now(),
      until: millis === undefined ? null : Date.now() + millis,
    });
  }

  end(): Promise<void> {
    return this.#set(null);
  }

  async #set(nap: Nap | null): Promise<void> {
    await this.#store.setSetting('sleep', nap);
    this.#nap = nap;
  }
}
