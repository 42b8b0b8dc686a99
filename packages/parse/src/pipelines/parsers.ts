// Lines as labels. Many pipelines read the same line in turn, so each function keeps its last result.
import { isObject } from '@logbuddy/base';
import { isLosslessNumber, parse as parseExactly, stringify as stringifyExactly } from 'lossless-json';
import type { JsonObject } from '../formats/json-values.ts';
import { decode, eachPair } from '../formats/logfmt.ts';

export type Labels = ReadonlyMap<string, string>;

export function keepingLast<T>(read: (text: string) => T): (text: string) => T {
  let lastText: string | undefined;
  let last: T;
  return (text) => {
    if (text !== lastText) last = read(text);
    lastText = text;
    return last;
  };
}

/** A label's name has only ASCII letters, digits and `_`, and does not start with a digit. */
function labelName(key: string): string {
  return /^\d|\W/.test(key) ? key.replace(/\W/gu, '_').replace(/^(?=\d)/, '_') : key;
}

/** A number that JavaScript may spell in another way, such as `1.50`, `1e3` or one of 16 digits. */
const RESPELLED = /(?:"\s*:|[,[])\s*(?:-0|-?(?:[\d.]{16}|0\.0{6}|\d+\.\d*0(?!\d)|[\d.]+[eE]))/;
const LONGEST_NAME = 1024;
const MAX_DEPTH = 100;

/** Undefined where the line is no JSON object. Numbers keep their spelling. */
export const jsonObjectOf = keepingLast((line): JsonObject | undefined => {
  if (line[0] !== '{' && !/^\s+\{/.test(line)) return undefined;
  try {
    if (!RESPELLED.test(line)) return JSON.parse(line);
    return parseExactly(line, null, { onDuplicateKey: ({ newValue }) => newValue }) as JsonObject;
  } catch {
    return undefined;
  }
});

const isScalar = (value: unknown) => typeof value !== 'object' || isLosslessNumber(value);

/** The value that these keys and indexes lead to, as text. An object or an array gives its JSON. */
export function jsonValueAt(object: JsonObject, path: (string | number)[]): string | undefined {
  let value: unknown = object;
  for (const step of path) {
    if (value === null || isScalar(value) || !Object.hasOwn(value as object, step)) return undefined;
    if (Array.isArray(value) && step === 'length') return undefined;
    value = (value as JsonObject)[step];
  }
  if (value === null) return undefined;
  try {
    return isScalar(value) ? String(value) : stringifyExactly(value);
  } catch {
    // It is nested too deeply for the stack.
    return undefined;
  }
}

/** Every value that is not in an array. The keys that lead to it are joined with `_`. */
export const jsonLabelsOf = keepingLast((line): Labels | undefined => {
  const labels = new Map<string, string>();
  function add(object: JsonObject, prefix: string, depth: number): void {
    for (const key in object) {
      if (prefix.length + key.length > LONGEST_NAME) continue;
      const value = object[key];
      if (isScalar(value)) {
        const name = labelName(prefix + key);
        if (!labels.has(name)) labels.set(name, String(value));
      } else if (isObject(value) && depth < MAX_DEPTH) add(value, `${prefix}${key}_`, depth + 1);
    }
  }
  const object = jsonObjectOf(line);
  if (object) add(object, '', 0);
  return object && labels;
});

/** One of `jsonLabelsOf`. A name with no `_` can only be a key of the object itself, which spares flattening it. */
export function jsonLabelOf(line: string, object: JsonObject, name: string): string | undefined {
  if (!/^[A-Za-z][A-Za-z\d]*$/.test(name)) return jsonLabelsOf(line)!.get(name);
  return Object.hasOwn(object, name) && isScalar(object[name]) ? String(object[name]) : undefined;
}

export interface Pairs {
  /** By each key as it is written, and by its name as a label. */
  byKey: Labels;
  labels: Labels;
  /** Some text was passed over that is no pair, such as `=a` or `a=b=c`. */
  isMalformed: boolean;
}

function pairsOf(line: string, stopsAtFault: boolean): Pairs {
  const pairs = { byKey: new Map<string, string>(), labels: new Map<string, string>(), isMalformed: false };
  eachPair(line, (_, key, written) => {
    if ((key === '' && written === undefined) || (stopsAtFault && pairs.isMalformed)) return;
    const value = decode(written ?? '');
    const name = labelName(key);
    if (key === '' || key.includes('"') || (value === written && /[="]/.test(value))) pairs.isMalformed = true;
    else if (value !== '') {
      if (!pairs.byKey.has(key)) pairs.byKey.set(key, value);
      if (!pairs.labels.has(name)) pairs.labels.set(name, value);
    }
  });
  return pairs;
}

export const logfmtPairsOf = keepingLast((line) => pairsOf(line, false));
export const strictLogfmtPairsOf = keepingLast((line) => pairsOf(line, true));
