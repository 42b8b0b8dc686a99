// `number(LABEL)` and its kin, which read a label's text as a number.
import { toNumber } from '@logbuddy/checks';

const LONGEST = 100;
const NANOSECONDS: Record<string, number> = { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 3.6e12 };
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)([nuµμm]?s|m|h)/g;
const DURATION = new RegExp(`^[-+]?(?:0|(?:${DURATION_PART.source})+)$`);
const SIZE = /^(\d[\d,]*(?:\.\d*)?|\.\d+) *(?:([kmgtpe])(i?))?b?$/i;

/** A duration as Go writes it, in seconds. Unlike in a check, a number with no unit is none. */
function toSeconds(text: string): number {
  if (text.length > LONGEST || !DURATION.test(text)) return Number.NaN;
  let total = 0;
  for (const [, amount, unit] of text.matchAll(DURATION_PART))
    total += Math.round(Number(amount) * NANOSECONDS[unit!]!);
  return (text[0] === '-' ? -total : total) / 1e9;
}

/** `5 MiB`, `3k` or `20`. */
function toBytes(text: string): number {
  const [, amount, unit = '-', binary] = (text.length <= LONGEST && SIZE.exec(text)) || [];
  const power = 1 + 'kmgtpe'.indexOf(unit.toLowerCase());
  return Math.round(Number(amount?.replaceAll(',', '')) * (binary ? 1024 : 1000) ** power);
}

/** Each gives NaN for text that it cannot read. */
export const CONVERSIONS = {
  number: toNumber,
  duration: toSeconds,
  bytes: toBytes,
  length: (text: string) => Buffer.byteLength(text),
};

export const CONVERTED = new RegExp(`^(${Object.keys(CONVERSIONS).join('|')})\\((.+)\\)$`);

/** Undefined for a plain label. */
export function conversionIn(field: string): { label: string; convert(text: string): number } | undefined {
  const [, name, label] = CONVERTED.exec(field) ?? [];
  return label === undefined ? undefined : { label, convert: CONVERSIONS[name as keyof typeof CONVERSIONS] };
}
