import { UserError } from '@logbuddy/base';
import { contextSources } from '@logbuddy/config';
import type { Involved } from '@logbuddy/engine';
import type { Notification } from '@logbuddy/protocol';
import { chooseSource, configOf } from '../../config.ts';
import { maskingOf } from '../../terminal/masking.ts';
import { describe, describeDrops } from '../../terminal/notifications.ts';
import { counted, print, tell } from '../../terminal/output.ts';
import { runOnce } from '../../v8.ts';
import type { ReplayOptions } from './options.ts';
import { aloneWithFiles, linkedSets, ReplayRun } from './run.ts';

export async function replay(options: ReplayOptions, files: string[]): Promise<void> {
  const { against } = options;
  if (against !== undefined) return (await import('./against.ts')).against({ ...options, against }, files);
  if (options.maxNew !== undefined) throw new UserError('--max-new goes with --against');
  const config = await configOf(options);
  const { sources } = config;
  const isEvery = files.length === 0 && options.source === undefined && sources.size > 1;
  const names = isEvery
    ? [...sources.values()].flatMap(({ name, alertData }) => (Object.keys(alertData).length > 0 ? name : []))
    : [chooseSource(config, options.source).name];
  if (names.length === 0) throw new UserError('no source has an alert: add one, or choose a source with --source');
  const sets = files.length > 0 ? [aloneWithFiles(names[0]!, config)] : linkedSets(names, config);
  const maskings = new Map(names.map((name) => [name, maskingOf(config, sources.get(name)!)]));
  const totals = new Map<string, number>();
  const show = (notifications: Notification[]) => {
    const shown = notifications.flatMap((one) => maskings.get(one.dataSource)?.notification(one) ?? []);
    for (const { dataSource } of shown) totals.set(dataSource, (totals.get(dataSource) ?? 0) + 1);
    return print(shown.flatMap((one) => (options.json ? JSON.stringify(one) : describe(one))));
  };

  async function replaySet(set: Involved): Promise<void> {
    const wantsContext = contextSources(set.sources.map((name) => sources.get(name)!)).size > 0;
    const context = wantsContext
      ? new (await import('../../read/context.ts')).CommandContext(sources, options.follow)
      : undefined;
    const run = runOnce(
      () =>
        new ReplayRun(config, set, {
          follow: options.follow,
          watch: (name, job) => context?.watch(name, job, files),
          hasOthers: sets.length > 1,
        }),
    );
    const { engine, readings } = run;
    await run.read(files, context ? (raised) => context.next(raised).then(show) : show);
    const clock = Math.max(...set.sources.map((name) => engine.stats(name).clock ?? -Infinity));
    const last = engine.finish(options.until);
    await show((await context?.finish(last)) ?? last);
    for (const [name, reading] of readings) {
      const stats = engine.stats(name);
      if (isEvery || readings.size > 1) tell(`${name}:`);
      reading.finish(counted(totals.get(name) ?? 0, 'notification'), ...(stats.late > 0 ? [`${stats.late} late`] : []));
      for (const line of [...reading.blindSpots, ...describeDrops({ stats: () => stats })]) tell(line);
    }
    if (clock > (options.until ?? Infinity)) {
      tell('the logs go on past --until, which runs the clock on after them and does not cut them short');
    }
  }

  if (options.follow) await Promise.all(sets.map(replaySet));
  else for (const set of sets) await replaySet(set);
}
