import { Dictionary, Duration, FilePath, Instant, List, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { SEVERITIES } from '@logbuddy/protocol';

const Text = (description: string) => Type.Optional(Type.String({ description }));
const Whole = Type.Optional(Type.Integer({ minimum: 0 }));

const Expectation = Strict({
  alertName: Type.String(),
  status: OneOf(['firing', 'resolved', 'report'], { default: 'firing' }),
  timestamp: Type.Optional(Instant()),
  severity: Type.Optional(OneOf(SEVERITIES)),
  group: Type.Optional(Dictionary(Type.String())),
  labels: Type.Optional(Dictionary(Type.String())),
  annotations: Type.Optional(Dictionary(Type.String())),
  summary: Text('The whole summary'),
  value: Type.Optional(Type.Unsafe<string | number>({ type: ['string', 'number'] })),
  previous: Text('For change: the value before'),
  suppressed: Whole,
  total: Whole,
  late: Whole,
  partial: Type.Optional(Type.Boolean()),
  context: Type.Optional(
    List(Strict({ source: Type.Optional(Type.String()), logs: Type.Optional(List(Type.String())) })),
  ),
  rows: Type.Optional(
    List(Dictionary(Type.Unknown()), { description: 'Every row in order, each with any of its keys' }),
  ),
});
export type Expectation = Static<typeof Expectation>;

const log = {
  lines: Type.Optional(List(Type.Unknown(), { description: 'Log text, or keys and values for a line of JSON' })),
  files: Type.Optional(List(FilePath(), { minItems: 1, description: 'Logs to read, relative to this file' })),
  fields: Type.Optional(Dictionary(Type.String(), { description: 'What the source adds to lines, such as _pod' })),
};
const TestLog = Strict(log);
export type TestLog = Static<typeof TestLog>;

const RuleTest = Strict({
  name: Type.String({ minLength: 1 }),
  source: Text("The source whose format and alerts apply; by default the file's"),
  ...log,
  otherSources: Type.Optional(Dictionary(TestLog, { description: 'The logs of other sources that its alerts use' })),
  wait: Type.Optional(Duration({ description: 'How far the clock runs on after the newest entry' })),
  alerts: Type.Optional(List(Type.String(), { minItems: 1, description: 'Look only at the alerts of these names' })),
  expect: List(Expectation, { description: 'Every notification, in any order; [] for none' }),
});
export type RuleTest = Static<typeof RuleTest>;

export const RuleTestFile = Strict({
  source: Text('The source of its tests, where the config has several'),
  tests: Type.Array(RuleTest, { minItems: 1 }),
});
