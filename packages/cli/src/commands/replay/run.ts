import { UserError } from '@logbuddy/base';
import { type Config, compileSource } from '@logbuddy/config';
import { type Involved, involvedIn, LinkedReplay } from '@logbuddy/engine';
import type { Job, Notification } from '@logbuddy/protocol';
import { capabilitiesOf } from '@logbuddy/sources';
import { Reading, type ReadingOptions } from '../../read/reading.ts';
import { maskingOf } from '../../terminal/masking.ts';
import { tell } from '../../terminal/output.ts';

/** Leaves out the sources that are not there to read, and the alerts that need them. It names those alerts. */
function limitedTo({ sources, derived }: Involved, isThere: (source: string) => boolean, why: string): Involved {
  const kept: Involved = { sources: sources.filter(isThere), derived: [] };
  const isKept = (name: string) => kept.sources.includes(name) || kept.derived.some((one) => one.name === name);
  for (const one of derived) {
    const { source, alerts } = one.spec;
    if (one.inputs.every((input) => isKept(input.source))) kept.derived.push(one);
    else if (isThere(source)) tell(`alert "${alerts[0]!.key}" is left out, as it needs ${why}`);
  }
  return kept;
}

/** What a replay of these sources involves, in sets that have nothing to do with each other. */
export function linkedSets(names: string[], { sources }: Config): Involved[] {
  // A source that is asked for alone is tried all the same, and says itself why it cannot be read.
  const isReadable = (name: string) =>
    (names.length === 1 && name === names[0]) ||
    capabilitiesOf(sources.get(name)!.pathInfo.platform).rereadable === true;
  let sets: string[][] = [];
  for (const name of names) {
    if (!isReadable(name)) {
      tell(`source "${name}" is left out, as only "up" receives its logs`);
      continue;
    }
    const own = involvedIn([name], sources).sources;
    const overlaps = (set: string[]) => involvedIn(set, sources).sources.some((one) => own.includes(one));
    sets = [...sets.filter((set) => !overlaps(set)), [...sets.filter(overlaps).flat(), name]];
  }
  if (sets.length === 0) throw new UserError('no source has logs that can be read again: give --source and a FILE');
  return sets.map((set) => limitedTo(involvedIn(set, sources), isReadable, 'a source whose logs only "up" receives'));
}

/** Files stand for one source, so its alerts that need another cannot be judged. */
export function aloneWithFiles(name: string, { sources }: Config): Involved {
  return limitedTo(involvedIn([name], sources), (one) => one === name, 'another source: give no FILE');
}

interface RunOptions {
  follow?: boolean;
  /** Gives what is to see each chunk of a source. */
  watch?(name: string, job: Job): ReadingOptions['onChunk'];
  /** The command has other runs too. */
  hasOthers?: boolean;
}

/** One replay of some linked sources: a reading of each, and the engines that judge them. */
export class ReplayRun {
  readonly engine: LinkedReplay;
  readonly readings = new Map<string, Reading>();
  readonly #follow: boolean;

  constructor(config: Config, { sources, derived }: Involved, { follow = false, watch, hasOthers }: RunOptions = {}) {
    this.#follow = follow;
    const replayed = sources.map((name) => {
      const source = config.sources.get(name)!;
      const { spec, job } = compileSource(source, config.rules);
      const mask = maskingOf(config, source).text;
      const oneOfSeveral = hasOthers || sources.length > 1 ? name : undefined;
      this.readings.set(
        name,
        new Reading(job, follow, { mask, survey: true, oneOfSeveral, onChunk: watch?.(name, job) }),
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
