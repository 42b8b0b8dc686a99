/** What an alert has to do, beside its groups' timers and its waiting matches. */
export interface Agenda {
  /**
   * `new`: it has been given no time yet. `silent`: the watermark moves, but the source has had no entry.
   * `beginning`: the first entry has come, and the alert has not reached its time, `beginAt`. `running`: it has.
   */
  phase: 'new' | 'silent' | 'beginning' | 'running';
  beginAt: number;
  /** When its detector has asked for a `tick`. */
  tickAt: number;
  /** The keys of the groups that are due at the alert's `now`, last first, where one step had no room for them all. */
  dueKeys: string[];
}

export const newAgenda = (): Agenda => ({ phase: 'new', beginAt: Infinity, tickAt: Infinity, dueKeys: [] });
