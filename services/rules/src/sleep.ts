import type { Store } from './store/store.ts';

/** `until` is null with no end set. */
type SleepPeriod = { since: number; until: number | null };

/** Whether entries are being ignored. It is stored, so that a restart in the middle of maintenance pages nobody. */
export class Sleep {
  #store: Store;
  #period: SleepPeriod | null = null;

  private constructor(store: Store) {
    this.#store = store;
  }

  static async load(store: Store): Promise<Sleep> {
    const sleep = new Sleep(store);
    await sleep.refresh();
    return sleep;
  }

  async refresh(): Promise<void> {
    this.#period = ((await this.#store.setting('sleep')) ?? null) as SleepPeriod | null;
  }

  /** Undefined while awake. */
  get period(): SleepPeriod | undefined {
    return this.#period && Date.now() < (this.#period.until ?? Infinity) ? this.#period : undefined;
  }

  begin(millis: number | undefined): Promise<void> {
    return this.#set({
      since: this.period?.since ?? Date.now(),
      until: millis === undefined ? null : Date.now() + millis,
    });
  }

  end(): Promise<void> {
    return this.#set(null);
  }

  async #set(period: SleepPeriod | null): Promise<void> {
    await this.#store.setSetting('sleep', period);
    this.#period = period;
  }
}
