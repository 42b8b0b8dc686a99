import { Dictionary, Duration, List, OneOf, type Static, Strict, type TObject, Type } from '@logbuddy/base';
import { CheckSchema, type Rule } from '@logbuddy/checks';
import { SEVERITIES } from '@logbuddy/protocol';
import { ContextSchema } from '../context.ts';

const RuleObject = Strict({
  rule: Type.Optional(Type.String()),
  check: Type.Optional(CheckSchema),
  alert: Type.Optional(
    List(Type.String(), { minItems: 1, description: 'Keys of earlier alerts, whose firings are the matches' }),
  ),
  groupBy: Type.Optional(
    List(Type.String({ minLength: 1 }), { description: "This rule's fields for the alert's groupBy" }),
  ),
  source: Type.Optional(Type.String({ description: "The source whose entries it matches; by default the alert's" })),
  count: Type.Optional(Type.Integer({ minimum: 1, description: 'The logTargetCount for this alert' })),
});
const RuleUse = Type.Unsafe<string | Static<typeof RuleObject>>({ ...RuleObject, type: ['string', 'object'] });

const InhibitorObject = Strict({
  alert: Type.String({ minLength: 1, description: 'ALERT or SOURCE/ALERT' }),
  equal: Type.Optional(List(Type.String(), { description: 'Group fields or labels that both must have alike' })),
});
const Inhibitor = Type.Unsafe<string | Static<typeof InhibitorObject>>({
  ...InhibitorObject,
  type: ['string', 'object'],
});

/** The `escalate` of an alert or a route. */
export const Escalations = List(
  Strict({
    afterMillis: Duration({ least: 1, description: 'Counted from when the incident was first sent' }),
    endpoints: List(Type.String({ minLength: 1 }), { minItems: 1, description: 'URLs, or names from app.conf' }),
  }),
  { description: 'Where an incident also goes if nobody has acknowledged it by then' },
);
export type Escalation = Static<typeof Escalations>[number];

export const FieldName = (description: string) => Type.String({ minLength: 1, description });

/** The keys that every type of alert has. */
export const common = {
  alertName: Type.Optional(Type.String({ minLength: 1, description: 'By default its key' })),
  enabled: Type.Optional(Type.Boolean({ description: 'False turns it off' })),
  requiredRules: List(RuleUse, { default: [], description: 'Rule names, {rule, count} or {check, count}' }),
  timeWindowMillis: Type.Optional(Duration({ least: 1 })),
  groupBy: List(FieldName('Each combination of values has state of its own'), { default: [] }),
  cooldownMillis: Duration({ default: 0, description: "Holds a group's next firings back for this long" }),
  severity: OneOf(SEVERITIES, { default: 'error' }),
  summary: Type.Optional(Type.String({ description: 'One line, with {{group.NAME}}, {{value}} or {{fields.NAME}}' })),
  labels: Dictionary(Type.Unsafe<string | number | boolean>({ type: ['string', 'number', 'boolean'] }), {
    default: {},
    description: 'For routes and silences. Each is a template, like summary',
  }),
  annotations: Type.Optional(
    Dictionary(Type.String(), {
      description: 'Texts for people, such as a description or a runbook. Each is a template',
    }),
  ),
  alertEndpoints: List(Type.String({ minLength: 1 }), { default: [], description: 'URLs, or names from app.conf' }),
  inhibitedBy: Type.Optional(List(Inhibitor, { description: 'While one of these alerts fires, this one is not sent' })),
  escalate: Type.Optional(Escalations),
  silent: Type.Optional(Type.Boolean({ description: 'It sends nothing, and only feeds other alerts' })),
  includeLogs: Type.Boolean({ default: true, description: 'False keeps its lines out of notifications and history' }),
  context: Type.Optional(ContextSchema),
  aiOverviewEnabled: Type.Boolean({ default: false }),
  maxGroups: Type.Integer({ minimum: 1, maximum: 10_000_000, default: 1_000_000 }),
};
export type Common = Static<TObject<typeof common>> & { type: string };

export interface NamedRule extends Omit<Rule, 'ruleName'> {
  name: string;
  /** Written in the alert, and not under `rules`. */
  inline?: boolean;
  /** In an alert across sources: the source of its matches. */
  source?: string;
  /** Its matches are the firings of the alerts with these keys, and its check matches no entry. */
  alerts?: string[];
  /** The fields that hold the alert's `groupBy` values in its matches. */
  groupBy?: string[];
}

/** An alert as the engine needs it. */
export type AlertSpec<Own = unknown> = Own &
  Omit<Common, 'alertName' | 'requiredRules' | 'alertEndpoints' | 'aiOverviewEnabled' | 'inhibitedBy' | 'escalate'> & {
    key: string;
    alertName: string;
    rules: NamedRule[];
    /** The fields of its deciding entry that the alerts which it feeds read. */
    passes?: string[];
    /** It stays this far behind the watermark, for the firings of feeders that have `Needs.feedsLateBy`. */
    holdMillis?: number;
    /** For `report` and `metric`: the field that says how many records an entry counts as. Its values count once. */
    weight?: string;
    /** Its source may have rsyslog's summaries, each of which counts as the records that it stands for. */
    repeats?: true;
  };
