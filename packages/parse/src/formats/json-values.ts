// Finds values in a parsed JSON object, and gives their text.
import { isObject } from '@logbuddy/base';
import { IS_NULL } from '@logbuddy/checks';
import { parse as parseExactly, stringify as stringifyExactly } from 'lossless-json';

export type JsonObject = Record<string, unknown>;

/** The value at a dotted name. Where several exist, the longest literal key wins; `null` is absent. `*` is any key. */
export function lookUp(object: JsonObject, name: string): unknown {
  const whole = Object.hasOwn(object, name) ? object[name] : undefined;
  if (whole !== undefined && whole !== null) return whole;
  if (name.endsWith(IS_NULL) && object[name.slice(0, -IS_NULL.length)] === null) return true;
  for (let dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
    const key = name.slice(0, dot);
    const inner = Object.hasOwn(object, key) ? object[key] : undefined;
    for (const child of key === '*' ? Object.values(object) : [inner]) {
      const found = lookInside(child, name.slice(dot + 1));
      if (found !== undefined) return found;
    }
  }
  return undefined;
}

/** In an array, a number picks an element, and any other name gives an array of what it finds in the elements. */
function lookInside(value: unknown, name: string): unknown {
  if (!Array.isArray(value)) return isObject(value) ? lookUp(value, name) : undefined;
  const [, index, rest] = /^(\d+)(?:\.(.*))?$/s.exec(name) ?? [];
  if (index !== undefined) {
    const element = value[Number(index)] ?? undefined;
    return rest === undefined ? element : lookInside(element, rest);
  }
  const found = value.flatMap((element) => lookInside(element, name) ?? []);
  return found.length > 0 ? found : undefined;
}

/** What follows the last dot of a name. All numbers are one step, since any may be an index. */
export function lastStepOf(name: string): string {
  const step = name.slice(name.lastIndexOf('.') + 1);
  return step.charCodeAt(0) <= 57 && /^\d+$/.test(step) ? '0' : step;
}

/** The last step of each name that `lookUp` finds. */
export function lastStepsIn(value: object, steps = new Set<string>()): Set<string> {
  for (const key of Object.keys(value)) {
    const inner = (value as JsonObject)[key];
    steps.add(lastStepOf(inner === null ? key + IS_NULL : key));
    if (typeof inner === 'object' && inner !== null) lastStepsIn(inner, steps);
  }
  return steps;
}

export function leafNames(object: JsonObject, prefix = '', names: string[] = []): string[] {
  for (const key of Object.keys(object)) {
    const value = object[key];
    if (isObject(value)) leafNames(value, `${prefix}${key}.`, names);
    else names.push(prefix + key);
  }
  return names;
}

const LONG_INTEGER = /^-?\d{16,}$/;

/** A JSON string, number, `true` or `false` as a field's text: `5.03e2` is `503`, and an integer keeps every digit. */
export function scalarText(written: string): string {
  if (written[0] === '"') return written.includes('\\') ? JSON.parse(written) : written.slice(1, -1);
  return /^(?:-?[1-9]\d*|true|false)$/.test(written) ? written : String(Number(written));
}

/** JSON.parse, but long integers are bigints. It is several times slower. */
export function parseKeepingDigits(text: string): JsonObject {
  return parseExactly(text, null, {
    parseNumber: (written) =>
      LONG_INTEGER.test(written) && written.length < 10_000 ? BigInt(written) : Number(written),
    onDuplicateKey: ({ newValue }) => newValue,
  }) as JsonObject;
}

export function textOf(value: unknown, hasBigints: boolean): string | undefined {
  if (typeof value !== 'object') return value === undefined ? undefined : String(value);
  return hasBigints ? stringifyExactly(value) : JSON.stringify(value);
}
