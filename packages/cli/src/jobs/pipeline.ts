import { UserError } from '@logbuddy/base';
import { type Branch, loadPipeline } from '@logbuddy/jobs/pipeline';
import { Reading } from '../read/reading.ts';
import { counted, print, tell } from '../terminal/output.ts';
import { isSameFile, tellTotals, writerTo } from './common.ts';

export async function pipeline({ follow }: { follow?: boolean }, [path]: string[]): Promise<void> {
  const { branches, printed, files } = loadPipeline(path!, { env: process.env, tell, follow });
  for (const file of files.keys()) {
    const isInput = branches.some(({ job }) => isSameFile(file, job.pathInfo.location ?? ''));
    if (isInput) throw new UserError(`${file} is both read and written by the pipeline`);
  }
  const sinks = [...files].map(([file, lines]) => ({ lines, append: writerTo(file, 'a') }));
  const failures: string[] = [];

  async function run({ job, files: inputs, take, batchers }: Branch): Promise<void> {
    const reading = new Reading(job, follow, { dense: true, acknowledge: follow });
    let events = 0;
    for await (const epoch of reading.epochs(inputs)) {
      take(epoch);
      events += epoch.entries.length;
      for (const { lines, append } of sinks) append(lines.splice(0));
      await print(printed.splice(0));
      for (const batcher of batchers) await batcher.flush(epoch);
    }
    for (const batcher of batchers) {
      const failure = await batcher.finish();
      if (failure) failures.push(failure);
    }
    tellTotals(reading, [counted(events, 'event')]);
  }

  // Without --follow the sources are read one after another, so that the output is the same each time.
  if (follow) await Promise.all(branches.map(run));
  else for (const branch of branches) await run(branch);
  if (failures.length > 0) throw new UserError(failures.join('\n'), 1);
}
