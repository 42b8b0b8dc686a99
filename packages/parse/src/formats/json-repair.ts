// Makes valid JSON of what programs write in its place, and of a record that is cut short.
import type { Hidden } from '../filter/needles.ts';

const NON_FINITE = /"[^"\\]*(?:\\(?:.|$)[^"\\]*)*(?:"|$)|(?<=[:,[] ?)(?:NaN|-?Infinity)(?= ?[,}\]])/gs;

/** nginx escapes quotes and bytes outside ASCII as `\xNN`, unless its log format says `escape=json`. */
export const BYTE_ESCAPES: Hidden = { hint: '\\', regex: /\\x/g };

function decodeBytes(escapes: string): string {
  return JSON.stringify(Buffer.from(escapes.replaceAll('\\x', ''), 'hex').toString()).slice(1, -1);
}

/** The text with Python's `NaN` and `Infinity` in quotes, and nginx's escapes as JSON's. */
export function withStandardValues(text: string): string {
  const quoted = /NaN|Infinity/.test(text)
    ? text.replace(NON_FINITE, (token) => (token[0] === '"' ? token : `"${token}"`))
    : text;
  return quoted.replace(/((?:\\x[\da-fA-F]{2}){1,10000})|\\\\/g, (all, escapes) =>
    escapes ? decodeBytes(escapes) : all,
  );
}

/** Deeper records would overflow the stack when they are turned into text. */
export const MAX_DEPTH = 500;
export const TOO_DEEP = `JSON nested more than ${MAX_DEPTH} deep`;

/**
 * The longest start of an object that ends with a value and stays within `MAX_DEPTH`, with its brackets closed. A string
 * that is cut counts as far as it goes. A number does not, since it might have had more digits.
 */
export function closedStart(text: string): { json: string; isTooDeep: boolean } {
  let closers = '';
  let [end, closersAtEnd] = [0, ''];
  let isValue = false;
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark === '"') {
      const start = at;
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
      if (!isValue) continue;
      if (at < text.length) [end, closersAtEnd] = [at + 1, closers];
      else return { json: `${text.slice(0, endOfEscapes(text, start))}"${closers}`, isTooDeep: false };
    } else if (mark === '{' || mark === '[') {
      if (closers.length === MAX_DEPTH) return { json: text.slice(0, end) + closersAtEnd, isTooDeep: true };
      closers = (mark === '{' ? '}' : ']') + closers;
      [end, closersAtEnd, isValue] = [at + 1, closers, mark === '['];
    } else if (mark === '}' || mark === ']') {
      closers = closers.slice(1);
      [end, closersAtEnd] = [at + 1, closers];
    } else if (mark === ',') [end, closersAtEnd, isValue] = [at, closers, closers[0] === ']'];
    else if (mark === ':') isValue = true;
  }
  return { json: text.slice(0, end) + closersAtEnd, isTooDeep: false };
}

/** Where a cut string ends without half of an escape. */
function endOfEscapes(text: string, start: number): number {
  for (let at = start; at < text.length; at++) {
    if (text[at] !== '\\') continue;
    if (at + (text[at + 1] === 'u' ? 6 : text[at + 1] === 'x' ? 4 : 2) > text.length) return at;
    at++;
  }
  return text.length;
}
