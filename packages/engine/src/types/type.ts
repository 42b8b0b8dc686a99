// What an alert type implements, and what the engine offers it. `change.ts` is a short example.
import type { Fault, TObject } from '@logbuddy/base';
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
  /** Its group is no longer watched. `summary` follows a template, which alone would pass for a recovery. */
  retired?: boolean;
  evidence: { rule: string; time: number; count: number; samples: (Sample | undefined)[] }[];
  /** The entry whose fields a template shows. */
  newest?: Sample;
  /** Taken off its times, to give those that the lines have. By default that of `newest`, or else the skew. */
  offset?: number;
  /** It comes of an old file. By default it does where `newest` does. */
  backfill?: boolean;
  details?: Pick<Notification, 'value' | 'previous' | 'from' | 'to' | 'total' | 'rows' | 'partial' | 'late'>;
}

/** What an alert could not judge. Each raises a health alert. */
export type Doubt = 'droppedWaits' | 'skippedChecks' | 'unjudged';

/** What the engine offers to one running alert. Times are the engine's: see `Step` in packages/time. */
export interface Context<State> {
  readonly groups: Groups<State>;
  /** How far in event time this alert has come. A match that is older is late. */
  readonly now: number;
  /** How far the engine's time is ahead of the wall clock, which schedules go by. */
  readonly skew: number;
  /** When its waits began, at the source's first entry. Infinity until then. */
  readonly start: number;
  /** The reload that added it came after some entries up to this time. So a lack of matches before it means nothing. */
  readonly missedUntil: number;
  readonly gaps: Gaps;
  readonly limits: Limits;
  /** Whether its summary shows fields of an entry. */
  readonly showsFields: boolean;
  /** The engine has sent all that it may in this step. Work for many groups should wait, through `groups.wake`. */
  readonly isFull: boolean;
  /** A history of matches, which the engine bounds, saves and restores. Ask for each while `run` runs. */
  history(): History;
  /** What a later notification may show of a match. Once none can, pass it to `release`, or here as `replaced`. */
  keep(match: Match, replaced?: Sample): Sample;
  /** Says that the type has its own copy of a match's line, which a restore will need too. */
  keepLine(match: Match): void;
  /** False where the group's cooldown holds the firing back. */
  fire(key: string, time: number, finding: () => Omit<Finding, 'time'>): boolean;
  cooldownEnd(key: string): number;
  send(status: 'resolved' | 'report', key: string, finding: Finding): void;
  /** Asks for a `tick` event at this time, unless an earlier one is asked for. */
  tickAt(time: number): void;
  count(doubt: Doubt, by?: number): void;
}

/** How far one group is from firing. */
export interface Standing {
  text: string;
  firing?: boolean;
  /** From 0 to 1, where the way can be measured. */
  progress?: number;
}

/** What may befall an alert, beside its matches and its groups' timers. A type handles only those that it needs. */
export interface Events {
  /** The time that `context.tickAt` asked for has come. */
  tick?(): void;
  /** `context.start` is now set. With `isSilent` the source has had no entry, and this comes again with its first. */
  begin?(isSilent: boolean): void;
  /** A match that came while LogBuddy was asleep. It must raise nothing. */
  asleep?(match: Match): void;
  /** A gap has ended, and is in `context.gaps`. */
  gap?(gap: Gap): void;
  /**
   * The time to judge the past windows that late matches fell in. All those up to `time` should have come, and with
   * `isQuiet` none has for a while. With no time, past windows are not to be judged.
   */
  lateUntil?(time: number | undefined, isQuiet: boolean): void;
  /** Late matches that the type already has came from a sender whose offset is known only now. */
  redate?(spans: NonNullable<Step['redated']>): void;
  /** No more matches will come: a replay has ended, or a reload resets the alert. */
  finish?(): void;
  /** A group is about to go, past `maxGroups` or with its alert. */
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

/** One running alert. What is due at a time happens before the matches of that time. */
export interface Detector<State> {
  /** Takes the matches in time order, as the watermark passes them. One that is older than `context.now` is late. */
  match(match: Match): void;
  /** A time that `groups.wake` asked for has come. Only a group's earliest is kept, so ask again for the next. */
  wake?(id: number): void;
  /** Where a group stands, for an entry with these `values`. It changes no outcome. */
  standing(key: string, values: Match['values']): Standing;
  /** Sees a match before it waits for the watermark, and again if it is restored meanwhile. False drops it. */
  arrive?(match: Match): boolean;
  /** The matches that `match` takes as they arrive: `all`, but for those that wait for a table's older rows, or the `late`. */
  onArrival?: 'all' | 'late';
  /** For a type that decides on arrival: how many more matches are sure to raise nothing. By default none is. */
  headroom?(): number;
  on?: Events;
  codec?: Codec<State>;
}

/** What an alert needs of its reader and of a reload. */
export interface Needs {
  /** The fields of a match's `values`. */
  fields?: string[];
  /** The settings, beside rules, grouping and window, that its state depends on. A change of these resets it. */
  stateSettings?: unknown;
  /** It decides as matches arrive, so they must be sent at once. The watermark is then in no hurry. */
  decidesOnArrival?: boolean;
  /** False where no notification shows a line. A threshold where a group's lines show only once it has enough matches. */
  lines?: false | Threshold;
}

/** A type of alert: one file, and one line in `index.ts`. */
export interface AlertType<Own, State> {
  /** Its keys beside the common ones. */
  schema: TObject;
  /** The least and the most `requiredRules`. With none, every parsed entry matches. */
  ruleCount: [least: number, most: number];
  run(alert: AlertSpec<Own>, context: Context<State>): Detector<State>;
  needs?(alert: AlertSpec<Own>): Needs;
  resolves?: boolean;
  needsWindow?: boolean;
  /** What its schema cannot say. */
  faults?(alert: Common & Own, rules: (NamedRule | undefined)[]): Fault[];
  /** Named rules that follow the required ones in `rules`, each with its place in the alert. */
  moreRules?(alert: Own): { name: string; path: Fault['path'] }[];
}
