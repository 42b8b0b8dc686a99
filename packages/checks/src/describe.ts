// Puts a check into words, for the summary of an alert whose check has no name.
import { levelsOf } from './compile.ts';
import { ANY_FIELD, ANY_TEXT } from './record-values.ts';
import { type Check, OPERATORS } from './schema.ts';

/** A longer list is cut, and says how many more it has. */
const MOST_LISTED = 3;

/** Each operator's words, and those of its negation. A comparison has none: a value that is no number fails both. */
const VERBS: Record<Exclude<(typeof OPERATORS)[number], 'exists' | 'isNull'>, [string, string?]> = {
  equals: ['=', '!='],
  in: ['=', '!='],
  contains: ['contains', 'does not contain'],
  startsWith: ['starts with', 'does not start with'],
  endsWith: ['ends with', 'does not end with'],
  wildcard: ['is like', 'is not like'],
  matches: ['matches', 'does not match'],
  gt: ['>'],
  gte: ['>='],
  lt: ['<'],
  lte: ['<='],
  cidr: ['in', 'not in'],
  equalsField: ['= field', '!= field'],
  containsField: ['contains field', 'does not contain field'],
  startsWithField: ['starts with field', 'does not start with field'],
  endsWithField: ['ends with field', 'does not end with field'],
};
const SUBJECTS = new Map([
  ['plainText', 'line'],
  [ANY_TEXT, 'line'],
  [ANY_FIELD, 'a value'],
]);

/** Such as `status >= 500 and path does not start with "/health"`. */
export function describeCheck(check: Check): string {
  if (check.name !== undefined) return check.name;
  if (check.not) return negated(check.not);
  if (check.any) return check.any.map(inBrackets).join(' or ');
  return check.all?.map(inBrackets).join(' and ') ?? termsOf(check).join(' and ');
}

function inBrackets(check: Check): string {
  const parts = check.name === undefined ? (check.all ?? check.any ?? termsOf(check)) : [];
  return parts.length > 1 ? `(${describeCheck(check)})` : describeCheck(check);
}

function negated(check: Check): string {
  const [only, ...others] = check.name === undefined ? fieldTerms(check, true) : [];
  return only !== undefined && others.length === 0 ? only : `not ${inBrackets(check)}`;
}

function termsOf(check: Check): string[] {
  const { level, minLevel, pattern, longerThan, shorterThan, after, before } = check;
  const terms = [
    level && `level ${levelsOf(check)[0]}`,
    minLevel && `level ${levelsOf(check)[0]} or above`,
    pattern !== undefined && `/${pattern}/`,
    longerThan && `message longer than ${longerThan}`,
    shorterThan && `message shorter than ${shorterThan}`,
    after && `after ${after}`,
    before && `before ${before}`,
    ...fieldTerms(check, false),
  ];
  return terms.filter((term) => typeof term === 'string');
}

/** One for each operator of a field check. It is undefined where the operator has no negation. */
function fieldTerms(check: Check, isNegated: boolean): (string | undefined)[] {
  const { field = '', timePart } = check;
  const subject = `${timePart ? `${timePart} of ` : ''}${SUBJECTS.get(field) ?? field}`;
  return OPERATORS.filter((key) => check[key] !== undefined).map((key) => {
    if (key === 'exists') return `${subject} is ${check[key] === isNegated ? 'missing' : 'present'}`;
    if (key === 'isNull') return `${subject} is ${check[key] === isNegated ? 'not ' : ''}null`;
    const verb = VERBS[key][Number(isNegated)];
    return verb && `${subject} ${verb} ${operandOf(key, [check[key]].flat().map(String))}`;
  });
}

function operandOf(operator: string, values: string[]): string {
  if (operator === 'matches') return `/${values[0]}/`;
  const isText = /^(?:contains|startsWith|endsWith|wildcard)$/.test(operator);
  const listed = values.slice(0, MOST_LISTED).map((text) => (isText || !/^[\w./:-]+$/.test(text) ? `"${text}"` : text));
  if (values.length > MOST_LISTED) listed.push(`${values.length - MOST_LISTED} more`);
  return listed.length === 1 ? listed[0]! : `(${listed.slice(0, -1).join(', ')} or ${listed.at(-1)})`;
}
