import { Dictionary, OneOf, Type } from '@logbuddy/base';
import { Count, Lines, Text, TextOrNull, Time } from '@logbuddy/server';

const sleep = { sleeping: Type.Boolean(), sleepingSince: Type.Optional(Time()), sleepingUntil: Type.Optional(Time()) };
export const SleepSchema = Type.Object(sleep);

const FieldReportSchema = Type.Object(
  {
    sampled: Count('Entries that were parsed to look for the unseen fields'),
    unseen: Type.Array(
      Type.Object({ field: Text(), nearest: Type.Optional(Text('A similar name that entries have')) }),
      {
        description: 'Fields that a rule tests and no entry has had; at most 50',
      },
    ),
    moreUnseen: Count('Further ones'),
    unreadable: Type.Array(Type.Object({ field: Text(), value: Text(), expected: Text('Such as "a number"') }), {
      description: "Each field's first value that a comparison could not read; at most 50",
    }),
  },
  { description: 'What its rules cannot see, since it was last opened. Absent while that is not known' },
);

const SourceStatusSchema = Type.Object(
  {
    name: Text(),
    platform: Text(),
    format: Text('Its `logType`'),
    preset: Type.Optional(Text('The preset that its format comes from')),
    state: OneOf(['waiting', 'running', 'failing', 'stopped']),
    error: TextOrNull('Why it is waiting or failing'),
    lag: Type.Number({ description: "What is still to read, in the platform's unit: bytes, for files" }),
    lagInBytes: Type.Boolean({ description: 'Whether that unit is bytes' }),
    ruleService: Type.Optional(TextOrNull('In a cluster: the one that judges it')),
    readers: Type.Optional(Lines('In a cluster: the ingest services that read it')),
    read: Type.Optional(Count('Records committed since the store was made')),
    parsed: Type.Optional(Count('Those that had to be parsed')),
    parseFailures: Type.Optional(Count()),
    undated: Type.Optional(Count('Entries with no usable time')),
    misfits: Type.Optional(Count('Entries with a declared field of the wrong type')),
    late: Type.Optional(Count('Entries that were behind the clock')),
    ignored: Type.Optional(Count('Records read while asleep')),
    clock: Type.Optional(Time("The source's event time")),
    groups: Type.Optional(Count('Groups with state')),
    droppedGroups: Type.Optional(Count('Groups dropped past `maxGroups`')),
    droppedWaits: Type.Optional(Count('Waits of `follow_up` alerts that were dropped at a gap')),
    skippedCommits: Type.Optional(Count("A table's commits that deleted or rewrote rows")),
    fields: Type.Optional(FieldReportSchema),
    examples: Type.Optional(Dictionary(Text(), { description: 'A recent cause of each kind of count' })),
    lost: Type.Optional(
      Type.Object(
        { reason: Text(), at: Type.Optional(Time()) },
        { description: 'Records expired before they were read' },
      ),
    ),
    rules: Dictionary(Type.Object({ matches: Count(), lastMatch: Type.Optional(Time()) })),
    alerts: Type.Optional(
      Dictionary(Type.Object({ groups: Count(), notifications: Count() }), {
        description: 'Of over 200 imported alerts, only those with groups or notifications',
      }),
    ),
    imported: Type.Optional(
      Type.Object(
        {
          running: Count('Alerts made from rule files'),
          leftOutCount: Count('Rules that cannot be run'),
          leftOut: Type.Array(
            Type.Object({ file: Text(), line: Count(), rule: Type.Optional(Text()), reason: Text() }),
            { description: 'The first 100 of those' },
          ),
        },
        { description: 'Where the source names rule files' },
      ),
    ),
  },
  { $id: 'SourceStatus' },
);

export const StatusSchema = Type.Object(
  {
    ...sleep,
    reloadFailure: Type.Optional(
      Type.Object(
        { at: Time(), faults: Lines('Each is `file:line: key: cause`') },
        { description: 'The last reload failed, so the old config runs on' },
      ),
    ),
    sources: Type.Array(SourceStatusSchema),
    deliveries: Type.Optional(
      Type.Object({ pending: Count(), dead: Count() }, { description: 'Absent while the store is away' }),
    ),
    cluster: Type.Optional(
      Type.Unsafe<object>(
        Type.Object({
          store: Text(),
          ruleServices: Type.Array(
            Type.Object({
              address: Text(),
              api: Text('Its HTTP address'),
              config: Text('Stands for its config'),
              delivers: Type.Boolean(),
            }),
          ),
          ingestServices: Lines('Their addresses'),
        }),
      ),
    ),
  },
  { $id: 'Status' },
);
