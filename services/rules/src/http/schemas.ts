// The parts of answers that several routes share.
import { Dictionary, OneOf, type TSchema, Type } from '@logbuddy/base';
import { SEVERITIES } from '@logbuddy/protocol';
import { Count, Flag, failures, Lines, PageOf, Text, Time } from '@logbuddy/server';
import { WAIT_REASONS } from '../store/outbox.ts';

export const GroupSchema = Dictionary(Text(), { description: "The value of each field in the alert's `groupBy`" });
export const Counts = Type.Array(Count(), { description: 'One for each step' });
export const timeAxis = { from: Time('The start of the first step'), stepMillis: Count() };
export const UNKNOWN_ID = failures({ 404: 'There is none with this id' });

export const CountedPageOf = <Item extends TSchema>(item: Item) =>
  Type.Object({ ...PageOf(item).properties, total: Count('How many there are on all pages') });

export const NotificationSchema = Type.Object(
  {
    id: Text('The same on every attempt to send it'),
    key: Text('Stands for the source, alert and group'),
    status: OneOf(['firing', 'resolved', 'report']),
    type: Text("The alert's type"),
    alertName: Text(),
    dataSource: Text(),
    severity: OneOf(SEVERITIES),
    summary: Text(),
    labels: Dictionary(Text()),
    annotations: Type.Optional(Dictionary(Text())),
    filled: Type.Optional(Type.Array(Text(), { description: 'The labels and annotations that may hold log text' })),
    group: GroupSchema,
    timestamp: Time('In event time'),
    suppressed: Count('Firings that the cooldown held back since the one before'),
    data: Type.Array(
      Type.Object({ ruleName: Text(), timestamp: Time(), count: Count(), logs: Lines('The lines behind it') }),
    ),
    context: Type.Optional(
      Type.Array(Type.Object({ source: Text(), logs: Lines('Lines that help to explain those') })),
    ),
    value: Type.Optional(
      Type.Unsafe<number | string>({
        type: ['number', 'string'],
        description: "A metric's value, or a field's new one",
      }),
    ),
    previous: Type.Optional(Text('For a change: the value before')),
    from: Type.Optional(Time("The start of a report's window")),
    to: Type.Optional(Time('Its end')),
    total: Type.Optional(Count("A report's matches")),
    rows: Type.Optional(
      Type.Array(Type.Object({ group: GroupSchema, count: Count() }), { description: 'Each also has the `columns`' }),
    ),
    partial: Type.Optional(Flag('The report covers only part of its window')),
    late: Type.Optional(Count('Matches that came too late for their report')),
    backfill: Type.Optional(Flag("It is from lines that were there at the source's first start")),
    silenced: Type.Optional(Flag('A silence kept it from being sent')),
    aiOverview: Type.Optional(Text()),
    incident: Type.Optional(Text('The id of its incident')),
    incidentUrl: Type.Optional(Text('Where that can be acknowledged')),
    inhibited: Type.Optional(Flag('Another alert that was firing kept it from being sent')),
    url: Type.Optional(Text('Its page in the console')),
  },
  { $id: 'Notification' },
);

export const WaitReasonSchema = Type.Object(
  { why: OneOf(WAIT_REASONS), until: Type.Optional(Time()) },
  { description: 'Why a pending delivery has not gone out yet' },
);
