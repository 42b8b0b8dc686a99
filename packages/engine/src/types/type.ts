// What an alert type implements, and what the engine offers it. `change.ts` is a short example.
import type { Fault, TObject } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import type { Notification, Threshold } from '@logbuddy/protocol';
import type { Gap, Gaps, Step } from '@logbuddy/time';
import type { Limits } from '../limits.ts';
import type { Match } from '../match.ts';
import type { Sample } from '../sample.ts';
import type { Groups } from '../state/groups.ts';
import type { History } from '../state/history.ts';
import type { AlertSpec, Common, NamedRule } from './common.ts';

/** What an alert type has found. The engine makes a notification of it. */
export interface Finding {
  time: number;
  /** What happened, in a few words. The group is added. */
  summary: string;
  /** The group is dropped, not recovered. `summary` says so, and is appended to the alert's own summary template. */
  retired?: boolean;
  /** For each rule: how many matches there were, and those whose lines to show. It becomes the notification's `data`. */
  evidence: { rule: string; time: number; count: number; samples: (Sample | undefined)[] }[];
  /** The entry whose fields a template shows. */
  newest?: Sample;
  /** The time of the match that it is for the alerts which it feeds. By default `time`: see `Needs.feedsLateBy`. */
  matchTime?: number;
  /** Subtracted from the finding's times, so that they agree with the lines' own. By default `newest`'s, or else the skew. */
  offset?: number;
  /** Marks the notification as backfill. By default it is marked if `newest` is. */
  backfill?: boolean;
  details?: Pick<Notification, 'value' | 'previous' | 'from' | 'to' | 'total' | 'rows' | 'partial' | 'late'>;
}

/** The counters of what an alert could not judge: see `Drops` in engine.ts. A rise in one raises a health alert. */
export type DropKind = 'droppedWaits' | 'skippedChecks' | 'unjudged';

/** What the engine offers to one running alert. Times are the engine's: see `Step` in packages/time. */
export interface Context<State> {
  /** `groups.open(match.key, match.time)` gives a group's id, and `groups.states[id]` is its state. */
  readonly groups: Groups<State>;
  /** How far in event time this alert has come. A match that is older is late. */
  readonly now: number;
  /** How far the engine's time is ahead of the wall clock, which schedules go by. */
  readonly skew: number;
  /** When the alert began to watch: at the source's first entry, or when a source with none was opened. Infinity before. */
  readonly start: number;
  /** An alert that a reload added has not seen the entries up to this time, so a lack of matches before it means nothing. */
  readonly missedUntil: number;
  readonly gaps: Gaps;
  readonly limits: Limits;
  /** Its share of `limits.historyCells`. */
  readonly historyCells: number;
  /** Whether its summary shows fields of an entry. */
  readonly showsFields: boolean;
  /** The engine has sent all that it may in this step. Work for many groups should wait, through `groups.wake`. */
  readonly isFull: boolean;
  /** A new history of matches, for judging late ones. The engine bounds, saves and restores it. Call this only in `run`. */
  history(): History;
  /**
   * A match's line and fields, in a form that may be stored in a group's state. Never store the match itself: a restart
   * would lose its line. When the sample is no longer needed, pass it to `release`, or here as `replaced` to reuse it.
   */
  keep(match: Match, replaced?: Sample): Sample;
  /** Says that the type has its own copy of a match's line, which a restore will need too. */
  keepLine(match: Match): void;
  /** Sends a firing for the group. If its cooldown holds that back, `finding` is not called and the result is false. */
  fire(key: string, time: number, finding: () => Omit<Finding, 'time'>): boolean;
  cooldownEnd(key: string): number;
  send(status: 'resolved' | 'report', key: string, finding: Finding): void;
  /** Asks for a `tick` event at this time, unless an earlier one is asked for. */
  tickAt(time: number): void;
  /** Counts something that the alert could not judge. */
  count(kind: DropKind, by?: number): void;
}

/** How far one group is from firing, as `explain` and the console show it. */
export interface Standing {
  text: string;
  firing?: boolean;
  /** From 0 to 1, for a type that can measure it, such as 3 matches of 5. */
  progress?: number;
}

/** What an alert is told of, beside its matches and its groups' timers. A type handles only those that it needs. */
export interface Events {
  /** The event time that `context.tickAt` asked for has come. `Step.tick` is unrelated. */
  tick?(): void;
  /** `context.start` is now set. With `isSilent` the source has had no entry, and this comes again with its first. */
  begin?(isSilent: boolean): void;
  /** A match that came while LogBuddy was asleep. It must raise nothing. */
  asleep?(match: Match): void;
  /** The wall clock has jumped, so `context.skew` has changed. Only a type that goes by a schedule needs to know. */
  clockStep?(): void;
  /** A gap has ended, and is in `context.gaps`. */
  gap?(gap: Gap): void;
  /**
   * Judge again the past windows that late matches fell in. No more late matches up to `time` are expected. `isQuiet`:
   * none at all has come for a few seconds. If `time` is undefined, leave past windows as they are.
   */
  lateUntil?(time: number | undefined, isQuiet: boolean): void;
  /** Late matches that the type already has came from a sender whose offset is known only now. */
  redate?(spans: NonNullable<Step['redated']>): void;
  /** No more matches will come: a replay has ended, or a reload resets the alert. */
  finish?(): void;
  /** A group is about to be dropped: the alert has reached `maxGroups`, or a reload removes or resets it. */
  retire?(id: number): void;
  /** A reload has kept the state and changed a setting. */
  revise?(): void;
}

/** How state is saved, where a group's state is not all of it, or is not plain JSON. */
export interface Codec<State> {
  pack?(state: State, id: number): unknown;
  unpack?(saved: never, id: number): State;
  /** State beside the groups, as records of a snapshot. Each is given to `load`, after the groups. */
  save?(): Iterable<unknown>;
  load?(record: never): void;
}

/** A type's logic for one running alert. Timers that are due at a time run before the matches of that time. */
export interface Detector<State> {
  /**
   * Takes the matches in time order, as the watermark passes them, unless `onArrival` says otherwise. One that is older
   * than `context.now` is late.
   */
  match(match: Match): void;
  /** A time that `groups.wake` asked for has come. Only a group's earliest is kept, so ask again for the next. */
  wake?(id: number): void;
  /** Where a group stands, for an entry with these `values`. It changes no outcome. */
  standing(key: string, values: Match['values']): Standing;
  /** Sees a match before it waits for the watermark, and again if it is restored meanwhile. False drops it. It must not fire. */
  arrive?(match: Match): boolean;
  /**
   * Which matches go to `match` as soon as they arrive. By default, matches wait for the watermark, and very late ones are
   * gathered and sorted. `late`: late ones do not wait. `all`: none waits, except for the older rows of a table.
   */
  onArrival?: 'all' | 'late';
  /** With `onArrival: 'all'`: each match is judged by itself, so even a table's rows need not wait. */
  needsNoOrder?: boolean;
  /** For a type that decides on arrival: how many more matches are sure to raise nothing. By default none is. */
  headroom?(): number;
  on?: Events;
  codec?: Codec<State>;
}

/** What an alert needs of its reader and of a reload. */
export interface Needs {
  /**
   * Checks on those of `fields` without which an entry is ignored: `exists`, or any comparison for a number. They are never
   * run. Status and `replay` name what they cannot see, as for a rule's.
   */
  expected?: Check[];
  /** The fields of a match's `values`. */
  fields?: string[];
  /** The settings, beside rules, grouping and window, that its state depends on. A change of these resets it. */
  stateSettings?: unknown;
  /** Set it with `onArrival: 'all'`. The reader then sends matches promptly, and needs few empty epochs for the watermark. */
  decidesOnArrival?: boolean;
  /** How long before a firing its `matchTime` may be. If set, the alerts that it feeds wait, to take it in time order. */
  feedsLateBy?: number;
  /**
   * Lets the reader leave raw lines out of the entries that it sends. False: no notification shows a line. A `Threshold`:
   * a group's lines are needed only once it has that many matches.
   */
  lines?: false | Threshold;
}

/** A type of alert: one file, and one line in `index.ts`. */
export interface AlertType<Own, State> {
  /** Its keys beside the common ones. */
  schema: TObject;
  /** The least and the most `requiredRules`. An alert with none gets one rule, which every parsed entry matches. */
  ruleCount: [least: number, most: number];
  run(alert: AlertSpec<Own>, context: Context<State>): Detector<State>;
  needs?(alert: AlertSpec<Own>): Needs;
  /** It sends `resolved` when a firing is over. */
  resolves?: boolean;
  /** `timeWindowMillis` is required. */
  needsWindow?: boolean;
  /** Checks the config for what the schema cannot express. */
  faults?(alert: Common & Own, rules: (NamedRule | undefined)[]): Fault[];
  /** Rules that its own keys name, such as a ratio's `of`. They follow the required ones in `rules`. `path` is for faults. */
  moreRules?(alert: Own): { name: string; path: Fault['path'] }[];
}
