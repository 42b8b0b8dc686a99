// What each stage of a pipeline does to a line and its labels.
import { fillPlaceholders, placeholdersIn } from '@logbuddy/base';
import { type Check, compileCaptures, compileCheck, fieldsOf } from '@logbuddy/checks';
import { conversionIn } from './conversions.ts';
import {
  jsonLabelOf,
  jsonLabelsOf,
  jsonObjectOf,
  jsonValueAt,
  type Labels,
  logfmtPairsOf,
  strictLogfmtPairsOf,
} from './parsers.ts';
import { compilePattern } from './pattern.ts';
import type { Stage } from './schema.ts';

/** The label that names the first stage that could not read the line. */
export const ERROR_LABEL = '__error__';
/** In a stage's checks and templates, the line. */
const LINE = 'plainText';
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with the escape character
const COLOUR_CODE = /\x1b\[[\d;]*[A-Za-z]/g;

/** A line on its way through a pipeline. */
export class Passage {
  line: string;
  readonly labels: Map<string, string>;
  value: number | undefined;
  readonly #given: Labels;

  /** `given` are the labels that the line came with. */
  constructor(line: string, given: Labels) {
    this.line = line;
    this.labels = new Map();
    for (const [name, value] of given) this.labels.set(name, value);
    this.#given = given;
  }

  /** A label that is absent reads as empty, and an empty one is absent. */
  get(name: string): string {
    return name === LINE ? this.line : (this.labels.get(name) ?? '');
  }

  set(name: string, value: string): void {
    if (value === '') this.labels.delete(name);
    else this.labels.set(name, value);
  }

  /** Adds a label that a parser has found. It replaces none: beside one that the line came with, it is NAME_extracted. */
  extract(name: string, value: string | undefined): void {
    const free = this.#given.has(name) ? `${name}_extracted` : name;
    if (value && name !== ERROR_LABEL && !this.labels.has(free)) this.labels.set(free, value);
  }

  fail(error: string): true {
    if (!this.labels.has(ERROR_LABEL)) this.labels.set(ERROR_LABEL, error);
    return true;
  }
}

/** False drops the line. */
type Step = (passage: Passage) => unknown;

/** The labels that a stage reads. */
export function labelsReadBy({ where, if: condition, line, set, rename, keep, value }: Stage): string[] {
  const templates = [line ?? [], Object.values(set ?? {})].flat();
  return [
    ...[where ?? [], condition ?? []].flat().flatMap(fieldsOf),
    ...templates.flatMap(placeholdersIn).map(({ name }) => name),
    ...[Object.values(rename ?? {}), keep ?? [], value ?? []].flat(),
  ]
    .map((field) => conversionIn(field)?.label ?? field)
    .filter((label) => label !== ERROR_LABEL);
}

/** `needed` are the only labels that matter, where that is known. */
export function compileStage(stage: Stage, needed: string[] | undefined): Step {
  const step = parserOf(stage, needed) ?? actionOf(stage);
  const applies = stage.if && compileTest(stage.if);
  return applies ? (passage) => !applies(passage) || step(passage) : step;
}

function parserOf({ json, logfmt, strict, regexp, pattern, unpack }: Stage, needed?: string[]): Step | undefined {
  function extractAll(passage: Passage, found: Labels): void {
    if (needed) for (const name of needed) passage.extract(name, found.get(name));
    else for (const [name, value] of found) passage.extract(name, value);
  }

  if (json) {
    const paths = Object.entries(json);
    return (passage) => {
      const object = jsonObjectOf(passage.line);
      if (!object) passage.fail('JSONParserErr');
      else if (paths.length === 0 && !needed) extractAll(passage, jsonLabelsOf(passage.line)!);
      else if (paths.length === 0)
        for (const name of needed!) passage.extract(name, jsonLabelOf(passage.line, object, name));
      else for (const [name, path] of paths) passage.extract(name, jsonValueAt(object, path));
    };
  }
  if (logfmt) {
    const keys = Object.entries(logfmt);
    return (passage) => {
      const { byKey, labels, isMalformed } = (strict ? strictLogfmtPairsOf : logfmtPairsOf)(passage.line);
      if (strict && isMalformed) passage.fail('LogfmtParserErr');
      if (keys.length === 0) extractAll(passage, labels);
      for (const [name, key] of keys) passage.extract(name, byKey.get(key) ?? labels.get(key));
    };
  }
  if (regexp !== undefined) {
    const { names, exec } = compileCaptures(regexp);
    return (passage) => {
      const captures = exec(passage.line);
      for (let i = 1; captures && i < names.length; i++) if (names[i]) passage.extract(names[i]!, captures[i]);
    };
  }
  if (pattern !== undefined) {
    const match = compilePattern(pattern);
    return (passage) => match(passage.line, (name, value) => passage.extract(name, value));
  }
  if (!unpack) return undefined;
  return (passage) => {
    const object = jsonObjectOf(passage.line);
    if (!object) passage.fail('JSONParserErr');
    if (typeof object?._entry !== 'string') return;
    for (const [name, value] of Object.entries(object))
      if (name !== '_entry' && typeof value === 'string') passage.extract(name, value);
    passage.line = object._entry;
  };
}

function actionOf({ where, line, set, rename, keep, drop, value, decolorize }: Stage): Step {
  if (where) return compileTest(where);
  if (value !== undefined) {
    const { label, convert } = conversionIn(value)!;
    return (passage) => {
      const text = passage.get(label);
      if (text === '' && label !== LINE) return false;
      passage.value = convert(text);
      return !Number.isNaN(passage.value) || passage.fail('SampleExtractionErr');
    };
  }
  if (keep) {
    const kept = new Set([...keep, ERROR_LABEL]);
    return ({ labels }) => {
      for (const name of labels.keys()) if (!kept.has(name)) labels.delete(name);
    };
  }
  const templates = Object.entries(set ?? {});
  const renames = Object.entries(rename ?? {});
  return (passage) => {
    if (line !== undefined) passage.line = fill(line, passage);
    if (decolorize) passage.line = passage.line.replace(COLOUR_CODE, '');
    for (const name of drop ?? []) passage.labels.delete(name);
    for (const [name, template] of templates) passage.set(name, fill(template, passage));
    for (const [name, old] of renames) {
      const text = passage.labels.get(old);
      if (passage.labels.delete(old)) passage.set(name, text!);
    }
  };
}

/** A template that repeats a label could double it at each stage. */
const LONGEST_FILLED = 1 << 20;

function fill(template: string, { labels, line }: Passage): string {
  const values = { ...Object.fromEntries(labels), [LINE]: line };
  return fillPlaceholders(template, values, (value) => String(value ?? '')).slice(0, LONGEST_FILLED);
}

/** A check whose fields are labels. Its parts are tried from the left, since a conversion that fails is an error. */
function compileTest(check: Check): (passage: Passage) => boolean {
  const parts = (check.all ?? check.any ?? (check.not && [check.not]))?.map(compileTest);
  if (check.all) return (passage) => parts!.every((part) => part(passage));
  if (check.any) return (passage) => parts!.some((part) => part(passage));
  if (check.not) return (passage) => !parts![0]!(passage);
  const { field, exists } = check;
  const fields = fieldsOf(check);
  if (field === undefined || fields.length > 1) {
    const test = compileCheck(check, fields);
    return (passage) => test({ time: Number.NaN, values: fields.map((name) => passage.get(name) || undefined) });
  }
  // A label is only text, as a line is: neither is taken for an array.
  const test = compileCheck({ ...check, field: LINE }, [LINE]);
  const holds = (text: string | undefined) => test({ time: Number.NaN, values: [text] });
  const conversion = conversionIn(field);
  if (!conversion)
    return (passage) => holds(exists === undefined ? passage.get(field) : passage.get(field) || undefined);
  return (passage) => {
    // Only a test of text drops a line that has an error.
    if (passage.labels.has(ERROR_LABEL)) return true;
    const text = passage.get(conversion.label);
    if (text === '') return false;
    const number = conversion.convert(text);
    return Number.isNaN(number) ? passage.fail('LabelFilterErr') : holds(String(number));
  };
}
