// Pipelines in the table of fields. `NAME.LABEL` is one label, `NAME.*` all of them as JSON, and `NAME.__value__` the
// number that a `value` stage has read. A line that the pipeline drops has none of these.
import { labelSetOf } from '@logbuddy/base';
import { type Check, compileCheck, fieldsOf } from '@logbuddy/checks';
import type { Computed } from '../fields/origins.ts';
import { keepingLast, type Labels } from './parsers.ts';
import { requiredOf } from './requirements.ts';
import type { Pipeline } from './schema.ts';
import { compileStage, labelsReadBy, Passage } from './stages.ts';

export const VALUE_LABEL = '__value__';

type Values = (string | undefined)[];
interface Result {
  passage: Passage;
  json?: string;
}

const labelsIn = keepingLast((text): Labels => new Map(Object.entries(JSON.parse(text || '{}'))));
const metadataIn = keepingLast((text): Labels => new Map(Object.entries(JSON.parse(text))));

function givenLabels(labelSet = '', metadata?: string): Labels {
  const labels = labelsIn(labelSet);
  if (!metadata) return labels;
  const all = new Map(labels);
  for (const [name, value] of metadataIn(metadata)) all.set(labels.has(name) ? `${name}_extracted` : name, value);
  return all;
}

/** Runs one pipeline. It keeps its last result, which serves an entry's other fields, and often the next entry too. */
class Runner {
  readonly from: string[];
  readonly required: Check;
  readonly #applies: (values: Values) => boolean;
  readonly #steps: ReturnType<typeof compileStage>[];
  #lastValues: Values | undefined;
  #last: Result | undefined;

  constructor({ when, stages }: Pipeline) {
    this.required = requiredOf({ when, stages });
    const read = stages.flatMap(labelsReadBy);
    const readsLine =
      read.includes('plainText') ||
      stages.some((stage) => ['json', 'logfmt', 'regexp', 'pattern', 'unpack'].some((parser) => parser in stage));
    this.from = [
      ...new Set(['_labels', '_metadata', ...(readsLine ? ['plainText'] : []), ...(when ? fieldsOf(when) : [])]),
    ];
    const test = when && compileCheck(when, this.from);
    this.#applies = (values) => !test || test({ time: Number.NaN, values });
    const isNarrowed = stages.at(-1)?.keep && !stages.at(-1)!.if;
    const needed = isNarrowed
      ? [...new Set(read.flatMap((name) => [name.replace(/_extracted$/, ''), name]))]
      : undefined;
    this.#steps = stages.map((stage) => compileStage(stage, needed));
  }

  run(values: Values): Result | undefined {
    const last = this.#lastValues;
    let same = 0;
    while (last && same < values.length && values[same] === last[same]) same++;
    if (same === values.length) return this.#last;
    this.#lastValues = values;
    this.#last = undefined;
    if (!this.#applies(values)) return undefined;
    const passage = new Passage((this.from[2] === 'plainText' && values[2]) || '', givenLabels(values[0], values[1]));
    if (this.#steps.every((step) => step(passage) !== false)) this.#last = { passage };
    return this.#last;
  }
}

const runners = new WeakMap<Pipeline, Runner>();

export function pipelineOrigin(field: string, pipelines: Record<string, Pipeline> | undefined): Computed | undefined {
  const dot = field.indexOf('.');
  if (!pipelines || dot < 0 || !Object.hasOwn(pipelines, field.slice(0, dot))) return undefined;
  const pipeline = pipelines[field.slice(0, dot)]!;
  const runner = runners.get(pipeline) ?? new Runner(pipeline);
  runners.set(pipeline, runner);
  const label = field.slice(dot + 1);
  function read(result: Result): string | undefined {
    const { labels, value } = result.passage;
    if (label === VALUE_LABEL) return value === undefined || Number.isNaN(value) ? undefined : String(value);
    if (label === '*') result.json ??= labelSetOf(labels);
    return label === '*' ? result.json : labels.get(label);
  }
  return {
    kind: 'computed',
    from: runner.from,
    compute(...values) {
      const result = runner.run(values);
      return result && read(result);
    },
    requires: () => runner.required,
    requiredFields: fieldsOf(runner.required),
  };
}
