// Says of each part of a check what it asks, what an entry has, and whether it holds.
import { suggestion } from '@logbuddy/base';
import {
  type Check,
  compileCheck,
  type Entry,
  fieldsOf,
  isComparable,
  OPERATORS,
  partsOf,
  scaleOf,
} from '@logbuddy/checks';
import { MASK } from '@logbuddy/notify';
import { MAPPED_FIELDS } from '@logbuddy/parse';

/** Whether a check holds. One that joins others has `parts`; any other says what it `found`. */
export interface Verdict {
  holds: boolean;
  /** It depends on a value that is masked, or that only the source has. In the log, `holds` may be the opposite. */
  unknown?: boolean;
  asked: string;
  found?: string;
  parts?: Verdict[];
}

/** A pasted record. `fields` name the entry's values, and `present` are the names of all that it has. */
export interface Sample {
  entry: Entry;
  fields: string[];
  present: string[];
  /** Masking has hidden a field's name or broken the line's syntax, so an absent field may have been in the original. */
  hidesFields: boolean;
}

const SHOWN = 200;
export const BUILT_IN: string[] = [...MAPPED_FIELDS, 'parseError', '_shape'];
const SOURCE_FIELD = /^_(?!shape$)[a-z]+$/;

export const quoted = (text: string) => JSON.stringify(text.length > SHOWN ? `${text.slice(0, SHOWN)}…` : text);

/** One part with a known verdict is enough to decide `all` if it fails, or `any` if it holds. */
export function isUnknown(parts: Verdict[], settling = false): true | undefined {
  const isSettled = parts.some(({ holds, unknown }) => !unknown && holds === settling);
  return (!isSettled && parts.some(({ unknown }) => unknown)) || undefined;
}

/** The check holds if all of these do. */
export function verdictsOf(check: Check, sample: Sample): Verdict[] {
  const { entry, fields, present, hidesFields } = sample;
  const holds = (part: Check) => compileCheck(part, fields)(entry);
  const inner = partsOf(check);
  if (inner) {
    const lists = inner.map((part) => verdictsOf(part, sample));
    const whole = lists.map((list) => ({
      holds: list.every(({ holds }) => holds),
      unknown: isUnknown(list),
      asked: '',
    }));
    const asked = check.all ? 'all of' : check.any ? 'any of' : 'not';
    return [{ holds: holds(check), unknown: isUnknown(whole, check.any !== undefined), asked, parts: lists.flat() }];
  }
  const get = (name: string) => entry.values[fields.indexOf(name)];
  const read = fieldsOf(check);
  const name = (check.pattern !== undefined && read.find((field) => get(field) !== undefined)) || read[0];
  const value = name === undefined ? undefined : get(name);

  const isHidden = value === undefined ? hidesFields : value.includes(MASK);
  const isFromSource = value === undefined && name !== undefined && SOURCE_FIELD.test(name);
  const { type: _, name: __, field, ignoreCase, timePart, ...asked } = check;

  function found(key: string, operand: unknown): string {
    if (name === undefined) return `the time is ${new Date(entry.time).toISOString()}`;
    if (value === undefined) {
      if (isFromSource) return `${name} comes from the source, so a line on its own has none`;
      return `${name} is absent${BUILT_IN.includes(name) ? '' : suggestion(name, present)}`;
    }
    if (key.endsWith('Than')) return `the message has ${value.length} characters`;
    const has = `${name} is ${quoted(value)}`;
    if (key.endsWith('Field')) {
      const other = get(String(operand));
      return `${has}, and ${operand} is ${other === undefined ? 'absent' : quoted(other)}`;
    }
    return isComparable({ timePart, [key]: operand }, value)
      ? has
      : `${has}, which is not ${scaleOf(String(operand))!.name}`;
  }

  return Object.entries(asked).map(([key, operand]) => {
    const subject = OPERATORS.some((operator) => operator === key)
      ? `${timePart ? `the ${timePart} of ` : ''}${field} `
      : '';
    const shown = key === 'matches' || key === 'pattern' ? `/${operand}/` : JSON.stringify(operand);
    const isTrue = holds({ field, ignoreCase, timePart, [key]: operand });
    return {
      holds: isTrue,
      unknown: isFromSource || (isHidden && !isTrue && name !== undefined) || undefined,
      asked: `${subject}${key} ${shown}${ignoreCase ? ' in any case' : ''}`,
      found: found(key, operand),
    };
  });
}
