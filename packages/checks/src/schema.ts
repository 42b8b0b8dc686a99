// The keys that a check and a rule may have in a config.
import { Instant, List, OneOf, Pattern, parseInstant, type Static, Strict, Type } from '@logbuddy/base';
import { TIME_PARTS } from './time-parts.ts';

const Scalar = Type.Unsafe<string | number | boolean>({ type: ['string', 'number', 'boolean'] });
const Texts = (description: string) => Type.Optional(List(Type.String(), { minItems: 1, description }));
const Bound = Type.Optional(
  Type.Unsafe<number | string>({
    type: ['number', 'string'],
    description: 'A number, a duration, a size or an ISO 8601 time',
  }),
);
const OtherField = Type.Optional(Type.String({ minLength: 1, description: 'The name of another field' }));

/** The operators of a field check. */
const operators = {
  equals: Type.Optional(Scalar),
  in: Type.Optional(List(Scalar, { minItems: 1 })),
  contains: Texts('Holds any of these'),
  startsWith: Texts('Begins with any of these'),
  endsWith: Texts('Ends with any of these'),
  wildcard: Texts('Fits any of these, in which * is any text and ? is one character'),
  matches: Type.Optional(Pattern()),
  gt: Bound,
  gte: Bound,
  lt: Bound,
  lte: Bound,
  cidr: Texts('An address in any of these IPv4 or IPv6 ranges'),
  exists: Type.Optional(Type.Boolean()),
  isNull: Type.Optional(Type.Boolean({ description: 'The record has the key, with the value null' })),
  equalsField: OtherField,
  containsField: OtherField,
  startsWithField: OtherField,
  endsWithField: OtherField,
};
export const OPERATORS = Object.keys(operators) as (keyof typeof operators)[];

/** The operators that name another field, each with the operator that it applies to that field's value. */
export const FIELD_OPERATORS = [
  ['equalsField', 'equals'],
  ['containsField', 'contains'],
  ['startsWithField', 'startsWith'],
  ['endsWithField', 'endsWith'],
] as const;

/** The keys of each kind of check. They tell the kinds apart, so `type` is optional. */
export const CHECK_KINDS = {
  log_level_check: { level: Type.Optional(Type.String({ minLength: 1 })), minLevel: Type.Optional(Type.String()) },
  data_regex_match_check: { pattern: Type.Optional(Pattern()) },
  message_length_check: { shorterThan: Type.Optional(Type.Integer()), longerThan: Type.Optional(Type.Integer()) },
  timestamp_check: { before: Type.Optional(Instant()), after: Type.Optional(Instant()) },
  field_check: {
    field: Type.Optional(Type.String({ minLength: 1 })),
    ...operators,
    ignoreCase: Type.Optional(Type.Boolean()),
    timePart: Type.Optional(OneOf(TIME_PARTS, { description: 'The operators test this part of a time' })),
  },
};

/** Stands for a check in any schema. The file's schema holds `checkDefinition` under `definitions.check`. */
export const CheckSchema = Type.Unsafe<Check>({ $ref: '#/definitions/check' });

const Leaf = Strict({
  type: Type.Optional(OneOf(Object.keys(CHECK_KINDS))),
  ...CHECK_KINDS.log_level_check,
  ...CHECK_KINDS.data_regex_match_check,
  ...CHECK_KINDS.message_length_check,
  ...CHECK_KINDS.timestamp_check,
  ...CHECK_KINDS.field_check,
});

const CheckObject = Strict({
  ...Leaf.properties,
  name: Type.Optional(Type.String({ minLength: 1, description: 'What notifications call a check that is no rule' })),
  rule: Type.Optional(Type.String({ description: "Another rule's check" })),
  all: Type.Optional(Type.Array(CheckSchema, { minItems: 1 })),
  any: Type.Optional(Type.Array(CheckSchema, { minItems: 1 })),
  not: Type.Optional(CheckSchema),
});

/** As text, a check is a query. */
export const checkDefinition = Type.Unsafe<Check>({ ...CheckObject, type: ['string', 'object'] });

export interface Check extends Static<typeof Leaf> {
  name?: string;
  /** Only as written: loading puts the rule's check in its place. */
  rule?: string;
  all?: Check[];
  any?: Check[];
  not?: Check;
}

export const RuleSchema = Strict({
  ruleName: Type.Optional(Type.String({ description: 'Equal to its key' })),
  check: CheckSchema,
  logTargetCount: Type.Integer({ minimum: 1, default: 1, description: 'The matches that make one completion' }),
  maxCompletionsPerAlert: Type.Integer({ minimum: 1, default: 1, description: 'The completions that an alert shows' }),
});
export type Rule = Static<typeof RuleSchema>;

/** The bounds of a timestamp check, both open. */
export function timeBounds({ after, before }: Check): [after: number, before: number] {
  return [after ? parseInstant(after)! : -Infinity, before ? parseInstant(before)! : Infinity];
}
