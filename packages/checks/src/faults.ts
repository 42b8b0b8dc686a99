import { type Fault, under } from '@logbuddy/base';
import { parseCidr } from './cidr.ts';
import { COMPARISONS, scaleOf } from './comparisons.ts';
import { LEVELS, normalizeLevel } from './levels.ts';
import { CHECK_KINDS, type Check, OPERATORS, timeBounds } from './schema.ts';

const KEYS_BY_KIND: [kind: string, keys: string[]][] = [
  ...Object.entries(CHECK_KINDS).map(([kind, keys]): [string, string[]] => [kind, Object.keys(keys)]),
  ...['all', 'any', 'not'].map((key): [string, string[]] => [key, [key]]),
];

/** These texts may be searched for with a regex, and V8 throws where it first runs a larger one. */
const LONGEST_TEXT = 30_000;
const LONGEST_WILDCARD = 3000;

/** The faults that the schema cannot find, such as keys that do not go together. The check must fit the schema. */
export function checkFaults(check: Check): Fault[] {
  const kinds = KEYS_BY_KIND.flatMap(([kind, keys]) => {
    const key = keys.find((name) => name in check);
    return key ? [{ kind, key }] : [];
  });
  const [first, second] = kinds;
  if (!first) return [fault('is empty: give it level, pattern, field, rule, all, any or not')];
  if (second) return [fault(`"${first.key}" and "${second.key}" are different checks: list them under "all" or "any"`)];
  if (check.type && check.type !== first.kind) return [fault(`a ${check.type} takes no "${first.key}"`, first.key)];
  if (check.not) return under(['not'], checkFaults(check.not));
  const list = check.all ?? check.any;
  if (list) return list.flatMap((item, i) => under([first.key, i], checkFaults(item)));
  return first.kind === 'field_check' ? fieldFaults(check) : rangeFaults(check);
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

function fieldFaults(check: Check): Fault[] {
  if (check.field === undefined) return [fault('needs "field"')];
  const faults: Fault[] = [];
  if (!OPERATORS.some((operator) => operator in check)) faults.push(fault(`needs one of ${OPERATORS.join(', ')}`));
  for (const key of COMPARISONS) {
    const bound = check[key];
    if (bound !== undefined && !scaleOf(bound)) {
      faults.push(
        fault(`"${bound}" is not a number, a duration such as 1.5s, a size such as 10MB or an ISO 8601 time`, key),
      );
    }
  }
  for (const key of ['equals', 'in', 'contains', 'startsWith', 'endsWith', 'wildcard'] as const) {
    const most = key === 'wildcard' ? LONGEST_WILDCARD : LONGEST_TEXT;
    const isLong = (text: unknown) => typeof text === 'string' && text.length > most;
    const texts = check[key];
    if (Array.isArray(texts) ? texts.some(isLong) : isLong(texts))
      faults.push(fault(`a text has over ${most} characters`, key));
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
