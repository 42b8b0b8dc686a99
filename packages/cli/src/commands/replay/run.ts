import { type Config, compileSource } from '@logbuddy/config';
import { type Involved, involvedIn, LinkedReplay } from '@logbuddy/engine';
import type { Job, Notification } from '@logbuddy/protocol';
import { Reading, type ReadingOptions } from '../../read/reading.ts';
import { maskingOf } from '../../terminal/masking.ts';
import { tell } from '../../terminal/output.ts';

/** What a replay of these sources involves, in sets that have nothing to do with each other. */
export function linkedSets(names: string[], { sources }: Config): Involved[] {
  let sets: string[][] = [];
  for (const name of names) {
    const own = involvedIn([name], sources).sources;
    const overlaps = (set: string[]) => involvedIn(set, sources).sources.some((one) => own.includes(one));
    sets = [...sets.filter((set) => !overlaps(set)), [...sets.filter(overlaps).flat(), name]];
  }
  return sets.map((set) => involvedIn(set, sources));
}

/** Files stand for one source, so its alerts that need another cannot be judged. It says which those are. */
export function aloneWithFiles(name: string, { sources }: Config): Involved {
  const derived: Involved['derived'] = [];
  for (const one of involvedIn([name], sources).derived) {
    const { source, alerts } = one.spec;
    const isThere = (input: string) => input === name || derived.some((other) => other.name === input);
    if (one.inputs.every((input) => isThere(input.source))) derived.push(one);
    else if (source === name) tell(`alert "${alerts[0]!.key}" is left out, as it needs another source: give no FILE`);
  }
  return { sources: [name], derived };
}

/** Gives what is to see each chunk of a source. */
type Watch = (name: string, job: Job) => ReadingOptions['onChunk'];

/** One replay of some linked sources: a reading of each, and the engines that judge them. */
export class ReplayRun {
  readonly engine: LinkedReplay;
  readonly readings = new Map<string, Reading>();
  readonly #follow: boolean;

  constructor(config: Config, { sources, derived }: Involved, follow = false, watch?: Watch) {
    this.#follow = follow;
    const replayed = sources.map((name) => {
      const source = config.sources.get(name)!;
      const { spec, job } = compileSource(source, config.rules);
      this.readings.set(
        name,
        new Reading(job, follow, { mask: maskingOf(config, source).text, onChunk: watch?.(name, job) }),
      );
      return { spec, settings: { finite: !follow, idleMillis: job.idleMillis } };
    });
    this.engine = new LinkedReplay(replayed, derived);
  }

  /** Reads `files` or, with none, each source's own location. The caller then finishes `engine`. */
  async read(files: string[], take: (notifications: Notification[]) => unknown): Promise<void> {
    const epochs = new Map([...this.readings].map(([name, reading]) => [name, reading.epochs(files)]));
    if (!this.#follow) return this.engine.judgeAll(epochs, take);
    await Promise.all(
      [...epochs].map(async ([name, own]) => {
        for await (const epoch of own) await take(this.engine.judge(name, epoch));
      }),
    );
  }
}
