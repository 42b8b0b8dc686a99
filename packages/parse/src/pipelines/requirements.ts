// What must hold of an entry that passes a pipeline, for the raw-text filter.
import type { Check } from '@logbuddy/checks';
import { conversionIn } from './conversions.ts';
import type { Pipeline } from './schema.ts';

/** The labels that no parser copies from the line as they are named. */
const SPECIAL = /^plainText$|^__error__$|_extracted$/;

/** A label that equals a text came with the line, or a parser found it there. There it shows as it is, or with a `\u` escape. */
function requiredBy(check: Check): Check | undefined {
  if (check.all) {
    const all = check.all.flatMap((part) => requiredBy(part) ?? []);
    return all.length > 0 ? { all } : undefined;
  }
  if (check.any) {
    const any = check.any.map(requiredBy);
    return any.includes(undefined) ? undefined : { any: any as Check[] };
  }
  const { field, ignoreCase, timePart } = check;
  const texts = check.equals === undefined ? check.in?.map(String) : [String(check.equals)];
  if (field === undefined || !texts || ignoreCase || timePart || SPECIAL.test(field) || conversionIn(field))
    return undefined;
  // Other characters have escapes of their own, and 1.0 also equals 1.
  const pieces = texts.map((text) =>
    text
      .replace(/\.0+$/, '')
      .split(/[^\w.-]/)
      .reduce((a, b) => (b.length > a.length ? b : a)),
  );
  if (pieces.includes('')) return undefined;
  const given = ['_labels', '_metadata'].map((set) => ({ field: `${set}.${field}`, in: texts }));
  return { any: [...given, { field: 'plainText', contains: [...pieces, '\\u00'] }] };
}

export function requiredOf({ when, stages }: Pipeline): Check {
  // After these, a label may hold text that is nowhere in the line.
  const end = stages.findIndex((stage) =>
    ['set', 'rename', 'line', 'unpack', 'decolorize'].some((key) => key in stage),
  );
  const filters = stages
    .slice(0, end < 0 ? undefined : end)
    .flatMap((stage) => (stage.where && !stage.if ? (requiredBy(stage.where) ?? []) : []));
  return { all: when ? [when, ...filters] : filters };
}
