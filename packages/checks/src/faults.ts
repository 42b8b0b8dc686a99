import { type Fault, under } from '@logbuddy/base';
import { parseCidr } from './cidr.ts';
import { COMPARISONS, scaleOf } from './comparisons.ts';
import { LEVELS, normalizeLevel } from './levels.ts';
import { CHECK_KINDS, type Check, OPERATORS, timeBounds } from './schema.ts';

/** Each key that tells a check's kind. `rank` orders them by kind, and within a kind. */
const KINDS_BY_KEY = new Map(
  [
    ...Object.entries(CHECK_KINDS).flatMap(([kind, keys]) => Object.keys(keys).map((key) => ({ kind, key }))),
    ...['all', 'any', 'not'].map((key) => ({ kind: key, key })),
  ].map((one, rank) => [one.key, { ...one, rank }]),
);
const OPERATOR_KEYS = new Set<string>(OPERATORS);
const isOperator = (key: string): key is (typeof OPERATORS)[number] => OPERATOR_KEYS.has(key);

/** These texts may be searched for with a regex, and V8 throws where it first runs a larger one. */
const LONGEST_TEXT = 30_000;
const LONGEST_WILDCARD = 3000;
const LONGEST_BY_OPERATOR = new Map([
  ...['equals', 'in', 'contains', 'startsWith', 'endsWith'].map((key) => [key, LONGEST_TEXT] as const),
  ['wildcard', LONGEST_WILDCARD],
]);

/** The faults that the schema cannot find, such as keys that do not go together. The check must fit the schema. */
export function checkFaults(check: Check): Fault[] {
  const keys = Object.keys(check);
  const first = firstKindAmong(keys);
  const second = first && firstKindAmong(keys, first.kind);
  if (!first) return [fault('is empty: give it level, pattern, field, rule, all, any or not')];
  if (second) return [fault(`"${first.key}" and "${second.key}" are different checks: list them under "all" or "any"`)];
  if (check.type && check.type !== first.kind) return [fault(`a ${check.type} takes no "${first.key}"`, first.key)];
  if (check.not) return under(['not'], checkFaults(check.not));
  const list = check.all ?? check.any;
  if (!list) return first.kind === 'field_check' ? fieldFaults(check, keys) : rangeFaults(check);
  const faults: Fault[] = [];
  for (let i = 0; i < list.length; i++) {
    const own = checkFaults(list[i]!);
    if (own.length > 0) for (const one of under([first.key, i], own)) faults.push(one);
  }
  return faults;
}

/** The first kind other than `except` that one of these keys tells, with that key. */
function firstKindAmong(keys: string[], except?: string) {
  let first: { kind: string; key: string; rank: number } | undefined;
  for (let i = 0; i < keys.length; i++) {
    const one = KINDS_BY_KEY.get(keys[i]!);
    if (one && one.kind !== except && (!first || one.rank < first.rank)) first = one;
  }
  return first;
}

function fault(message: string, ...path: Fault['path']): Fault {
  return { path, message };
}

function rangeFaults(check: Check): Fault[] {
  const { level, minLevel, longerThan = 0, shorterThan = 0 } = check;
  const [after, before] = timeBounds(check);
  if (level !== undefined && minLevel !== undefined) return [fault('takes "level" or "minLevel", not both')];
  if (minLevel !== undefined && !LEVELS.includes(normalizeLevel(minLevel))) {
    return [fault(`must be one of ${LEVELS.join(', ')}`, 'minLevel')];
  }
  if (level !== undefined && !LEVELS.includes(normalizeLevel(level))) {
    return [
      { ...fault(`"${level}" is none of ${LEVELS.join(', ')}, so it matches only as spelled`, 'level'), warning: true },
    ];
  }
  if (shorterThan > 0 && longerThan > 0 && shorterThan - longerThan < 2) {
    return [fault(`no message is longer than ${longerThan} and shorter than ${shorterThan}`)];
  }
  return after >= before ? [fault('"after" must be earlier than "before"')] : [];
}

function fieldFaults(check: Check, keys: string[]): Fault[] {
  if (check.field === undefined) return [fault('needs "field"')];
  const operators = keys.filter(isOperator);
  const faults = operators.length === 0 ? [fault(`needs one of ${OPERATORS.join(', ')}`)] : [];
  for (let i = 0; i < operators.length; i++) {
    const key = operators[i]!;
    const operand = check[key];
    const most = LONGEST_BY_OPERATOR.get(key);
    if (most !== undefined) {
      const isLong = (text: unknown) => typeof text === 'string' && text.length > most;
      if (Array.isArray(operand) ? operand.some(isLong) : isLong(operand))
        faults.push(fault(`a text has over ${most} characters`, key));
    } else if (COMPARISONS.includes(key as never) && operand !== undefined && !scaleOf(operand as string | number)) {
      faults.push(
        fault(`"${operand}" is not a number, a duration such as 1.5s, a size such as 10MB or an ISO 8601 time`, key),
      );
    }
  }
  check.cidr?.forEach((range, i) => {
    if (!parseCidr(range)) faults.push(fault(`"${range}" is not an address range such as 10.0.0.0/8`, 'cidr', i));
  });
  if (check.field === 'level' && !check.ignoreCase) {
    for (const text of [check.equals ?? [], check.in ?? []].flat().map(String)) {
      const level = normalizeLevel(text);
      if (level !== text)
        faults.push({ ...fault(`"${text}" never matches: that level reads as ${level}`), warning: true });
    }
  }
  return faults;
}
