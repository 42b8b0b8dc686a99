import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '@logbuddy/base';
import { Assembler, addSpans, type Settings, traceJob } from '@logbuddy/jobs/traces';
import { Reading } from '../read/reading.ts';
import { counted, piecesOf, tell, write } from '../terminal/output.ts';
import { exampleOf, inputOf, isSameFile, writerTo, writing } from './common.ts';

type Options = Settings & { stats?: string; statsEvery: number; encoding?: string };

const rounded = (value: number) => Number(value.toFixed(3)) || 0;

export async function traces(options: Options, [file, out = '-']: string[]): Promise<void> {
  const input = inputOf(file);
  const targets = [out === '-' ? undefined : out, options.stats].filter((path) => path !== undefined);
  if (targets.some((path) => isSameFile(input, path))) throw new UserError('the output would overwrite the input');
  if (new Set(targets.map((path) => resolve(path))).size < targets.length) {
    throw new UserError('the traces and --stats need a file each');
  }

  const ready: string[] = [];
  let spans = 0;
  let example: string | undefined;
  const startedAt = performance.now();
  const assembler = new Assembler(options, (json) => ready.push(json));
  const reading = new Reading(traceJob(options.encoding), false, {
    dense: true,
    encodingFlag: true,
    progress: () => brief(stats()),
  });

  function stats() {
    const { traces, orphans, duplicates, waiting, ...sums } = assembler.totals;
    const seconds = (performance.now() - startedAt) / 1000;
    const lines = reading.counts.read;
    return {
      lines,
      malformed: lines - spans,
      traces,
      spans: sums.spans,
      orphans,
      duplicates,
      averageSize: sums.spans / traces || 0,
      averageDepth: sums.depths / traces || 0,
      openTraces: assembler.openTraces,
      waitingSpans: waiting,
      seconds: rounded(seconds),
      linesPerSecond: Math.round(lines / seconds),
    };
  }

  const brief = ({ lines, linesPerSecond, traces, openTraces }: ReturnType<typeof stats>) =>
    `${counted(lines, 'line')} (${counted(linesPerSecond, 'line')}/s), ${counted(traces, 'trace')}, ${openTraces} open`;

  function saveStats(exitCode: 1 | 2): void {
    const path = options.stats;
    if (path !== undefined) writing(path, exitCode, () => writeFileSync(path, `${JSON.stringify(stats(), null, 2)}\n`));
  }

  // The output file is not overwritten until the input proves readable.
  let output: ((lines: string[]) => unknown) | undefined;
  async function flush(): Promise<void> {
    if (!output) saveStats(2);
    output ??= out === '-' ? (lines) => write(piecesOf(lines)) : writerTo(out, 'w');
    await output(ready.splice(0));
  }

  let toldAt = startedAt;
  for await (const epoch of reading.epochs([input])) {
    const refused = addSpans(epoch, assembler);
    spans += epoch.entries.length - refused.length;
    example ??= refused[0];
    assembler.compact();
    await flush();
    if (performance.now() - toldAt < options.statsEvery) continue;
    toldAt = performance.now();
    saveStats(1);
    const now = stats();
    if (!process.stderr.isTTY)
      tell(`${brief(now)} with ${counted(now.waitingSpans, 'span')}, ${counted(now.orphans, 'orphan')}`);
  }
  assembler.finish();
  await flush();
  saveStats(1);

  const end = stats();
  tell(
    `${counted(end.lines, 'line')} in ${end.seconds}s (${counted(end.linesPerSecond, 'line')}/s)`,
    `${counted(end.traces, 'trace')}, of average size ${rounded(end.averageSize)} and depth ${rounded(end.averageDepth)}`,
    `${counted(end.orphans, 'orphan')}, ${counted(end.duplicates, 'duplicate')}, ${counted(end.malformed, 'malformed line')}${end.malformed > 0 ? exampleOf(reading, example) : ''}`,
  );
}
