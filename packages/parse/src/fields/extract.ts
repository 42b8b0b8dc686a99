// `extract`: regexes whose named groups become fields.
import { type Fault, messageOf } from '@logbuddy/base';
import { type CapturingRegex, compileCaptures, type RegexOptions } from '@logbuddy/checks';
import { MAPPED_FIELDS, type Settings } from '../settings.ts';

/** One regex of `extract`. */
export interface Extractor {
  /** The field that it reads. */
  from: string;
  /** The place of that field among the keys of `extract`. It sees what the keys before it give. */
  step: number;
  pattern: string;
  regex: CapturingRegex;
}

/** Fields that say what the record is, and so cannot be taken from it. */
const FIXED = ['plainText', 'parseError', '_shape'];

export function extractorsOf({ extract }: Settings): Extractor[] {
  return Object.entries(extract ?? {}).flatMap(([from, patterns], step) =>
    patterns.map((pattern) => ({ from, step, pattern, regex: compileCaptures(pattern) })),
  );
}

/** The groups that may give a field, among the steps before `step`. The first that captures something does. */
export function groupsFor(
  field: string,
  extractors: Extractor[],
  settings: Settings,
  step = Infinity,
): { extractor: Extractor; group: number }[] {
  const builtIn = MAPPED_FIELDS.find((name) => name === field);
  const key = (builtIn && settings.defaultFields[builtIn]) ?? field;
  return extractors
    .filter((extractor) => extractor.step < step)
    .sort((a, b) => b.step - a.step)
    .flatMap((extractor) =>
      extractor.regex.names.flatMap((name, group) => (name === field || name === key ? [{ extractor, group }] : [])),
    );
}

export function extractFaults({ extract }: Settings): Fault[] {
  return Object.entries(extract ?? {}).flatMap(([from, patterns]) =>
    patterns.flatMap((pattern, i) =>
      groupFaults(pattern, ['extract', from, i], {}, (names) => {
        const fixed = FIXED.find((name) => names.includes(name));
        return fixed ? `cannot set ${fixed}` : needsName(names);
      }),
    ),
  );
}

export function needsName(names: CapturingRegex['names']): string | undefined {
  return names.some(Boolean) ? undefined : 'has no named group, such as (?<user>\\S+), so it gives no field';
}

/** What is wrong with a pattern whose groups are to become fields. */
export function groupFaults(
  pattern: string,
  path: Fault['path'],
  options: RegexOptions,
  check: (names: CapturingRegex['names']) => string | undefined,
): Fault[] {
  try {
    const message = check(compileCaptures(pattern, options).names);
    return message ? [{ path, message }] : [];
  } catch (error) {
    return [{ path, message: `cannot be used: ${messageOf(error)}` }];
  }
}
