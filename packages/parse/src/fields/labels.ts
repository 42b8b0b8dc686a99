// Fields of lines that come with labels, as those of Loki's push protocol do. The source gives each such line
// `_labels` and `_metadata`, which are JSON objects of strings, and `_time`. Their chunk has `_labelNames`, a JSON array
// of all names in those objects: the filter must know which values may be missing from the raw text.
import { isSpread } from '@logbuddy/base';
import type { SourceFields } from '../framing/block.ts';
import { keysOf, type Settings } from '../settings.ts';
import { FieldTable } from './table.ts';

type Labels = ReadonlyMap<string, string>;

/** These always describe the line itself, whatever its labels are called. */
const OF_THE_LINE = ['timestamp', 'message', 'plainText', 'parseError'];
const ONE_LABEL = /^(_labels|_metadata)\.(.+)$/s;

/** By a plan's fields, the last result of `labelledAmong`, which is asked for every block. */
const lastLabelled = new WeakMap<readonly string[], { names: string; settings: Settings; labelled: string[] }>();

/** The fields that a plan reads and that may come from a label or from `_time`, given the source's fields of a chunk. */
export function labelledAmong(
  fields: readonly string[],
  source: SourceFields,
  settings: Settings,
): string[] | undefined {
  const names = source._labelNames;
  if (names === undefined) return undefined;
  const last = lastLabelled.get(fields);
  if (last?.names === names && last.settings === settings) return last.labelled;
  const present = new Set<string>(JSON.parse(names));
  const isLabelled = (field: string) => {
    const [, , name] = ONE_LABEL.exec(field) ?? [];
    if (name !== undefined) return present.has(name) && !isSpread(field);
    return !OF_THE_LINE.includes(field) && keysOf(field, settings).some((key) => present.has(key));
  };
  const inputs = new FieldTable({ ...settings, labelled: [] }).withInputs(fields);
  const labelled = ['timestamp', ...inputs.filter(isLabelled)];
  lastLabelled.set(fields, { names, settings, labelled });
  return labelled;
}

/** Reads one of a line's label sets. Neighbouring lines mostly share theirs, so the last one is kept. */
function setReader(name: string): (source: SourceFields) => Labels {
  let text: string | undefined;
  let labels: Labels = new Map();
  return (source) => {
    if (source[name] !== text) {
      text = source[name];
      labels = new Map(Object.entries(JSON.parse(text ?? '{}')));
    }
    return labels;
  };
}

/** Reads a field that `labelledAmong` named. `_labels.level` is that exact label; `level` is metadata or a label. */
export function labelReader(field: string, settings: Settings): (source: SourceFields) => string | undefined {
  if (field === 'timestamp') return (source) => source._time;
  const [, set, name] = ONE_LABEL.exec(field) ?? [];
  const readers = (set ? [set] : ['_metadata', '_labels']).map(setReader);
  const keys = name ? [name] : keysOf(field, settings);
  return (source) => {
    for (const key of keys) {
      for (const read of readers) {
        const value = read(source).get(key);
        if (value !== undefined) return value;
      }
    }
    return undefined;
  };
}

/** A source's fields as people see them, with each label under its own name. */
export function shownFields(source: SourceFields): SourceFields {
  if (source._labelNames === undefined) return source;
  const { _labelNames, _time, _metadata = '{}', ...shown } = source;
  return { ...JSON.parse(source._labels ?? '{}'), ...JSON.parse(_metadata), ...shown };
}
