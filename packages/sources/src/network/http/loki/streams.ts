// Turns the streams of a Loki push into records. packages/parse/src/fields/labels.ts reads the fields that they get.
import { iso } from '@logbuddy/base';
import type { Batch } from '../../batches.ts';
import { Refusal } from '../refusal.ts';
import { RecordWriter } from '../writers.ts';

export type Pairs = [name: string, value: string][];

/** Above what Loki takes by default, for a stream's labels and for a line's metadata. */
const MAX_SET_BYTES = 128 << 10;
const MAX_NAMES = 5000;
/** What a line's time and its places in the lists take in memory. */
const LINE_BYTES = 24;

/** Refuses a stream's labels or a line's metadata, as they were sent, before they take time and memory. */
export function checkSetSize(size: number): void {
  if (size > MAX_SET_BYTES) throw new Refusal(413, 'a set of labels or of metadata is over 128 KiB');
}

/** Collects a push's lines. A reader calls `beginStream`, and then for each line writes to `out` and calls `endLine`. */
export class Streams {
  #records: RecordWriter;
  #fields: Record<string, string>;
  #names = new Set<string>();
  #stream = '{}';
  #labels: string[] = [];
  #times: number[] = [];
  #metadata: (string | undefined)[] = [];
  #weight = 0;

  constructor(fields: Batch['fields']) {
    this.#fields = { ...fields };
    this.#records = new RecordWriter(this.#fields);
  }

  get out() {
    return this.#records.out;
  }

  beginStream(labels: Pairs): void {
    this.#stream = this.#jsonOf(labels);
  }

  /** `millis` is 0 for a line with no time. */
  endLine(millis: number, metadata: Pairs | undefined): void {
    if (!(millis >= 0 && millis < 8e15)) throw new Error("a line's time is not nanoseconds since 1970");
    this.#records.endRecord();
    this.#labels.push(this.#stream);
    this.#times.push(millis);
    this.#metadata.push(metadata?.length ? this.#jsonOf(metadata) : undefined);
    this.#weight += LINE_BYTES;
  }

  finish(): Batch[] {
    const [labels, times, metadata] = [this.#labels, this.#times, this.#metadata];
    this.#fields._labelNames = JSON.stringify([...this.#names].sort());
    const batches = this.#records.finish(false, (index) => {
      const fields: Record<string, string> = { _labels: labels[index]! };
      if (times[index]! > 0) fields._time = iso(times[index])!;
      if (metadata[index]) fields._metadata = metadata[index];
      return fields;
    });
    if (batches.length > 0) batches.at(-1)!.fieldBytes = this.#weight;
    return batches;
  }

  /** One text for one set, whatever order it was sent in. As in Loki, an empty value is the same as none. */
  #jsonOf(pairs: Pairs): string {
    const members: string[] = [];
    for (const [name, value] of pairs.length > 1 ? [...new Map(pairs)].sort(([a], [b]) => (a < b ? -1 : 1)) : pairs) {
      if (value === '') continue;
      if (this.#names.add(name).size > MAX_NAMES) throw new Refusal(413, `the push has over ${MAX_NAMES} label names`);
      members.push(`${JSON.stringify(name)}:${JSON.stringify(value)}`);
    }
    const json = `{${members.join(',')}}`;
    this.#weight += json.length;
    return json;
  }
}
