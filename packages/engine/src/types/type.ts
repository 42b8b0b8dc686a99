import type { Fault, TObject } from '@logbuddy/base';
import type { Notification, Threshold } from '@logbuddy/protocol';
import type { Match } from '../match.ts';
import type { Sample } from '../sample.ts';
import type { Groups } from '../state/groups.ts';
import type { AlertSpec, Common, NamedRule } from './common.ts';

/** What an alert type has found. The engine makes a notification of it. */
export interface Finding {
  time: number;
  /** What happened, in a few words. The group is added. */
  summary: string;
  /** Its group is no longer watched. `summary` follows a template, which alone would pass for a recovery. */
  retired?: boolean;
  evidence: { rule: string; time: number; count: number; samples: (Sample | undefined)[] }[];
  /** The entry whose fields a template shows. */
  newest?: Sample;
  details?: Pick<Notification, 'value' | 'previous' | 'from' | 'to' | 'total' | 'rows' | 'partial' | 'late'>;
}

/** What the engine offers to one running alert. */
export interface Context<State> {
  readonly groups: Groups<State>;
  /** How far in event time this alert has come. */
  readonly now: number;
  /** When its waits began: at the source's first entry, or the first after a gap. Infinity until then. */
  readonly start: number;
  /** The reload that added it came after some entries up to this time. So a lack of matches before it means nothing. */
  readonly missedUntil: number;
  /** Whether its summary shows fields of an entry. */
  readonly showsFields: boolean;
  /** What a later notification may show of a match. Once none can, pass it to `release`, or here as `replaced`. */
  keep(match: Match, replaced?: Sample): Sample;
  /** Says that the type has its own copy of a match's line, which a restore will need too. */
  keepLine(match: Match): void;
  /** False where the group's cooldown holds the firing back. */
  fire(key: string, time: number, finding: () => Omit<Finding, 'time'>): boolean;
  cooldownEnd(key: string): number;
  send(status: 'resolved' | 'report', key: string, finding: Finding): void;
  /** Asks for `tick` at this time, unless an earlier one is asked for. */
  tickAt(time: number): void;
  countDroppedWaits(count: number): void;
}

/** How far one group is from firing. */
export interface Standing {
  text: string;
  firing?: boolean;
  /** From 0 to 1, where the way can be measured. */
  progress?: number;
}

/** One running alert. What is due at a time happens before the matches of that time. */
export interface Detector<State> {
  /**
   * Sees a match as it arrives, and again if it is restored while it waits. If it returns false, the match goes
   * no further.
   */
  arrive?(match: Match): boolean;
  /** Matches of these groups are about to arrive, or are due: the time to draw their numbers into the processor's cache. */
  prefetch?(arriving: Int32Array, due: Int32Array): void;
  /** Its matches do not wait for the clock, but only for a table's older rows that are still to be read. */
  eager?: boolean;
  /** A match in time order or, if its time is before `now`, a late one. */
  match(match: Match): void;
  /** A time that `groups.wake` asked for has come. Only a group's earliest is kept, so ask again for the next. */
  wake?(id: number): void;
  tick?(): void;
  /** `start` is now set. */
  begin?(): void;
  /** The source has no entry to begin with yet, so `start` stands in until `begin`. */
  beginSilent?(): void;
  gap?(): void;
  /** No more matches will come: a replay has ended, or a reload resets the alert. */
  finish?(): void;
  /** A group is about to go, past `maxGroups` or with its alert. */
  retire?(id: number): void;
  /** A reload has kept the state and changed a setting. */
  revise?(): void;
  /** Where a group stands, for an entry with these `values`. It changes no outcome. */
  standing(key: string, values: Match['values']): Standing;
  /** A group's state as JSON and back, where it is not plain already. */
  pack?(state: State, id: number): unknown;
  unpack?(saved: never, id: number): State;
  /** State beside the groups, as records of a snapshot. Each is given to `load`, after the groups. */
  save?(): Iterable<unknown>;
  load?(record: never): void;
}

export interface AlertType<Own, State> {
  /** Its keys beside the common ones. */
  schema: TObject;
  /** The least and the most `requiredRules`. With none, every parsed entry matches. */
  ruleCount: [least: number, most: number];
  resolves?: boolean;
  needsWindow?: boolean;
  faults?(alert: Common & Own, rules: (NamedRule | undefined)[]): Fault[];
  /** Named rules that follow the required ones in `rules`, each with its place in the alert. */
  moreRules?(alert: Own): { name: string; path: Fault['path'] }[];
  /** The fields of a match's `values`. */
  reads?(alert: AlertSpec<Own>): string[];
  /** The settings, beside rules, grouping and window, that its state depends on. A change of these resets it. */
  stateSettings?(alert: AlertSpec<Own>): unknown;
  /** False where it never waits on the clock. */
  ticks?(alert: AlertSpec<Own>): boolean;
  /** False where no notification of it shows a line. */
  showsLines?(alert: AlertSpec<Own>): boolean;
  /** Where a group's lines are shown only once it has enough matches. */
  threshold?(alert: AlertSpec<Own>): Threshold;
  run(alert: AlertSpec<Own>, context: Context<State>): Detector<State>;
}
