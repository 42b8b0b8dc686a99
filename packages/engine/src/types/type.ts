import { Dictionary, Duration, type Fault, List, OneOf, type Static, Strict, type TObject, Type } from '@logbuddy/base';
import { CheckSchema, type Rule } from '@logbuddy/checks';
import type { Threshold } from '@logbuddy/protocol';
import type { Match, Sample } from '../match.ts';
import { type Notification, SEVERITIES } from '../notification.ts';
import type { Groups } from '../state/groups.ts';

const RuleObject = Strict({
  rule: Type.Optional(Type.String()),
  check: Type.Optional(CheckSchema),
  count: Type.Optional(Type.Integer({ minimum: 1, description: 'The logTargetCount for this alert' })),
});
const RuleUse = Type.Unsafe<string | Static<typeof RuleObject>>({ ...RuleObject, type: ['string', 'object'] });

export const FieldName = (description: string) => Type.String({ minLength: 1, description });

/** The keys that every type of alert has. */
export const common = {
  alertName: Type.Optional(Type.String({ minLength: 1, description: 'By default its key' })),
  requiredRules: List(RuleUse, { default: [], description: 'Rule names, {rule, count} or {check, count}' }),
  timeWindowMillis: Type.Optional(Duration({ least: 1 })),
  groupBy: List(FieldName('Each combination of values has state of its own'), { default: [] }),
  cooldownMillis: Duration({ default: 0, description: "Holds a group's next firings back for this long" }),
  severity: OneOf(SEVERITIES, { default: 'error' }),
  summary: Type.Optional(Type.String({ description: 'One line, with {{group.NAME}}, {{value}} or {{fields.NAME}}' })),
  labels: Dictionary(Type.Unsafe<string | number | boolean>({ type: ['string', 'number', 'boolean'] }), {
    default: {},
  }),
  alertEndpoints: List(Type.String({ minLength: 1 }), { default: [], description: 'URLs, or names from app.conf' }),
  includeLogs: Type.Boolean({ default: true, description: 'False keeps its lines out of notifications and history' }),
  aiOverviewEnabled: Type.Boolean({ default: false }),
  maxGroups: Type.Integer({ minimum: 1, maximum: 10_000_000, default: 1_000_000 }),
};
export type Common = Static<TObject<typeof common>> & { type: string };

export interface NamedRule extends Omit<Rule, 'ruleName'> {
  name: string;
  /** Written in the alert, and not under `rules`. */
  inline?: boolean;
}

/** An alert as the engine needs it. */
export type AlertSpec<Own = unknown> = Own &
  Omit<Common, 'alertName' | 'requiredRules' | 'alertEndpoints' | 'aiOverviewEnabled'> & {
    key: string;
    alertName: string;
    rules: NamedRule[];
    /** For `report` and `metric`: the field that says how many records an entry counts as. Its values count once. */
    weight?: string;
  };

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
   * Sees a match as it arrives, and again if it is restored while it waits. It returns true to get the match, in time
   * order, through `match`.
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
  shape?(alert: AlertSpec<Own>): unknown;
  /** False where it never waits on the clock. */
  ticks?(alert: AlertSpec<Own>): boolean;
  /** False where no notification of it shows a line. */
  showsLines?(alert: AlertSpec<Own>): boolean;
  /** Where a group's lines are shown only once it has enough matches. */
  threshold?(alert: AlertSpec<Own>): Threshold;
  run(alert: AlertSpec<Own>, context: Context<State>): Detector<State>;
}
