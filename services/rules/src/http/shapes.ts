// The schemas of the API's answers, for its reference alone. A test holds real answers to them.
import { Dictionary, OneOf, type TSchema, Type } from '@logbuddy/base';
import { SEVERITIES } from '@logbuddy/protocol';
import { Lines, Named } from '@logbuddy/server/openapi';

const { Optional, Array: ListOf, Object: Shape } = Type;
export const Text = (description?: string) => Type.String(description ? { description } : {});
export const Count = (description?: string) => Type.Integer(description ? { description } : {});
const Time = (description?: string) => Type.String({ format: 'date-time', ...(description && { description }) });
const Flag = (description: string) => Type.Boolean({ description });
const TextOrNull = (description: string) => Type.Unsafe({ type: ['string', 'null'], description });
const Group = Dictionary(Text(), { description: "The value of each field in the alert's `groupBy`" });
const Counts = ListOf(Count(), { description: 'One for each step' });
const axis = { from: Time('The start of the first step'), stepMillis: Count() };
const sleep = { sleeping: Type.Boolean(), sleepingSince: Optional(Time()), sleepingUntil: Optional(Time()) };

export const Page = (item: TSchema) =>
  Shape({ items: ListOf(item), next: TextOrNull('The `cursor` of the next page; null on the last') });

const Notification = Shape({
  id: Text('The same on every attempt to send it'),
  key: Text('Stands for the source, alert and group'),
  status: OneOf(['firing', 'resolved', 'report']),
  type: Text("The alert's type"),
  alertName: Text(),
  dataSource: Text(),
  severity: OneOf(SEVERITIES),
  summary: Text(),
  labels: Dictionary(Text()),
  group: Group,
  timestamp: Time('In event time'),
  suppressed: Count('Firings that the cooldown held back since the one before'),
  data: ListOf(Shape({ ruleName: Text(), timestamp: Time(), count: Count(), logs: Lines('The lines behind it') })),
  value: Optional(Type.Unsafe({ type: ['number', 'string'], description: "A metric's value, or a field's new one" })),
  previous: Optional(Text('For a change: the value before')),
  from: Optional(Time("The start of a report's window")),
  to: Optional(Time('Its end')),
  total: Optional(Count("A report's matches")),
  rows: Optional(ListOf(Shape({ group: Group, count: Count() }), { description: 'Each also has the `columns`' })),
  partial: Optional(Flag('The report covers only part of its window')),
  late: Optional(Count('Matches that came too late for their report')),
  backfill: Optional(Flag("It is from lines that were there at the source's first start")),
  silenced: Optional(Flag('A silence kept it from being sent')),
  aiOverview: Optional(Text()),
  url: Optional(Text('Its page in the console')),
});

const SourceStatus = Shape({
  name: Text(),
  platform: Text(),
  state: OneOf(['waiting', 'running', 'failing', 'stopped']),
  error: TextOrNull('Why it is waiting or failing'),
  lag: Type.Number({ description: "What is still to read, in the platform's unit: bytes, for files" }),
  ruleService: Optional(TextOrNull('In a cluster: the one that judges it')),
  readers: Optional(Lines('In a cluster: the ingest services that read it')),
  read: Optional(Count('Records committed since the store was made')),
  parsed: Optional(Count('Those that had to be parsed')),
  parseFailures: Optional(Count()),
  undated: Optional(Count('Entries with no usable time')),
  misfits: Optional(Count('Entries with a declared field of the wrong type')),
  late: Optional(Count('Entries that were behind the clock')),
  ignored: Optional(Count('Records read while asleep')),
  clock: Optional(Time("The source's event time")),
  groups: Optional(Count('Groups with state')),
  droppedGroups: Optional(Count('Groups dropped past `maxGroups`')),
  droppedWaits: Optional(Count('Waits of `follow_up` alerts that were dropped at a gap')),
  skippedCommits: Optional(Count("A table's commits that deleted or rewrote rows")),
  examples: Optional(Dictionary(Text(), { description: 'A recent cause of each kind of count' })),
  lost: Optional(Shape({ reason: Text(), at: Time() }, { description: 'Records expired before they were read' })),
  rules: Dictionary(Shape({ matches: Count(), lastMatch: Optional(Time()) })),
  alerts: Optional(Dictionary(Shape({ groups: Count(), notifications: Count() }))),
});

const Delivery = Shape({
  id: Text(),
  state: OneOf(['pending', 'dead']),
  endpoint: Text('Its name, or a hash for a bare URL'),
  createdAt: Time(),
  attempts: Count(),
  reason: TextOrNull('Why the last attempt failed'),
  notification: Named('Notification'),
});

const Silence = Shape({
  id: Text(),
  active: Flag('It holds now'),
  warning: Optional(Text('What it names that the config does not have')),
  alertName: Optional(Text()),
  dataSource: Optional(Text()),
  group: Optional(Dictionary(Text())),
  startsAt: Time(),
  endsAt: Optional(Time()),
  weekly: Optional(Shape({ days: ListOf(Text()), from: Text('HH:MM'), to: Text('HH:MM'), timeZone: Text() })),
  comment: Optional(Text()),
});

const Verdict = Shape({
  holds: Type.Boolean(),
  asked: Text('What the check asks'),
  found: Optional(Text('What the entry has')),
  parts: Optional(ListOf(Named('Verdict'), { description: 'For `all`, `any` and `not`' })),
});

const Status = Shape({
  ...sleep,
  sources: ListOf(Named('SourceStatus')),
  deliveries: Optional(Shape({ pending: Count(), dead: Count() }, { description: 'Absent while the store is away' })),
  cluster: Optional(
    Shape({
      store: Text(),
      ruleServices: ListOf(
        Shape({
          address: Text(),
          api: Text('Its HTTP address'),
          config: Text('Stands for its config'),
          delivers: Type.Boolean(),
        }),
      ),
      ingestServices: Lines('Their addresses'),
    }),
  ),
});

export const schemas = { Notification, Status, SourceStatus, Delivery, Silence, Verdict };

export const Sleep = Shape(sleep);

export const Detail = Shape({
  notification: Named('Notification'),
  active: Flag('It is firing now'),
  recordedAt: Time(),
  deliveries: ListOf(
    Shape({
      endpoint: Text(),
      state: OneOf(['pending', 'dead', 'sent', 'folded', 'moved', 'unneeded', 'purged']),
      at: Time('When it ended or, in the outbox, when it was queued'),
      attempts: Count(),
      id: Optional(Text('While it is in the outbox')),
      reason: Optional(Text('Why the last attempt failed')),
    }),
  ),
});

export const Timeline = Shape({
  ...axis,
  counts: Dictionary(Counts, { description: 'Firings by severity, `resolved` and `report`' }),
});

export const Throughput = Shape({ ...axis, sources: ListOf(Shape({ name: Text(), counts: Counts })) });

const users = Lines('The alerts that use the rule');

export const Rules = Shape({
  ...axis,
  rules: ListOf(
    Shape({
      name: Text(),
      check: Shape({}, { description: 'As in rule.conf' }),
      logTargetCount: Count(),
      sources: ListOf(
        Shape({ source: Text(), alerts: users, matches: Count(), lastMatch: Optional(Time()), counts: Counts }),
      ),
    }),
  ),
  alerts: ListOf(
    Shape({
      source: Text(),
      alertName: Text(),
      type: Text(),
      severity: OneOf(SEVERITIES),
      rules: ListOf(Text()),
      groupBy: ListOf(Text()),
      timeWindowMillis: Optional(Count()),
      groups: Count('Groups with state'),
      notifications: Count(),
    }),
  ),
});

const Standing = Shape({
  alertName: Text(),
  type: Text(),
  group: Group,
  text: Text('How far the group is from firing'),
  firing: Optional(Type.Boolean()),
  progress: Optional(Type.Number({ description: 'From 0 to 1, where the way can be measured' })),
  cooldownUntil: Optional(Time()),
});

export const Explanation = Shape({
  entries: ListOf(
    Shape({
      fields: ListOf(ListOf(Text()), { description: 'Pairs of a name and a value' }),
      rules: ListOf(
        Shape({ name: Text(), matches: Type.Boolean(), alerts: users, verdicts: ListOf(Named('Verdict')) }),
      ),
      alerts: ListOf(Standing),
    }),
  ),
});

export const Backtest = Shape({
  read: Count('Records'),
  parseFailures: Count(),
  from: Optional(Time('The time of the first entry')),
  to: Optional(Time('That of the newest')),
  rules: ListOf(Shape({ name: Text(), matches: Count(), logs: Lines('The newest matching lines') })),
  total: Count('How many notifications there would be'),
  notifications: ListOf(Named('Notification'), { description: 'The newest of them' }),
  warnings: ListOf(Text()),
});
