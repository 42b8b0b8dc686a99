import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '@logbuddy/base';
import { compileSource } from '@logbuddy/config';
import { Replay } from '@logbuddy/engine';
import type { Job, Notification } from '@logbuddy/protocol';
import { chooseSource, configOf } from '../../config.ts';
import { Reading } from '../../read/reading.ts';
import { maskingOf } from '../../terminal/masking.ts';
import { describe, describeDrops } from '../../terminal/notifications.ts';
import { counted, print, tell } from '../../terminal/output.ts';
import type { ReplayOptions } from './options.ts';
import { aloneWithFiles, linkedSets, ReplayRun } from './run.ts';

type Change = 'gained' | 'lost';

/** One config's part in the comparison. What only it sends is its `change`. */
interface Side {
  change: Change;
  job: Job;
  engine: Replay;
}

/** The notifications of one side that the other has not matched so far. */
class Difference {
  readonly #open = new Map<string, { change: Change; notifications: Notification[] }>();

  /** The same event is one of the same alert, group, status and time: a new wording or severity is no change. */
  add(change: Change, notifications: Notification[]): void {
    for (const notification of notifications) {
      const event = `${notification.key} ${notification.status} ${notification.timestamp}`;
      const open = this.#open.get(event);
      if (!open) this.#open.set(event, { change, notifications: [notification] });
      else if (open.change === change) open.notifications.push(notification);
      else if (open.notifications.pop() && open.notifications.length === 0) this.#open.delete(event);
    }
  }

  get changes(): (Notification & { change: Change })[] {
    return [...this.#open.values()]
      .flatMap(({ change, notifications }) => notifications.map((notification) => ({ change, ...notification })))
      .sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp));
  }
}

/** `replay --against`: prints what today's config gains and loses beside an older one. */
export async function against(options: ReplayOptions & { against: string }, files: string[]): Promise<void> {
  const [config, old] = [await configOf(options), await configOf({ config: options.against })];
  const source = chooseSource(config, options.source);
  const oldSource = old.sources.get(source.name) ?? { ...source, alertData: {}, requiredRules: [], derived: undefined };
  const sideOf = (change: Change, { spec, job }: ReturnType<typeof compileSource>): Side => ({
    change,
    job,
    engine: new Replay(spec),
  });
  const sides = [
    sideOf('lost', compileSource(oldSource, old.rules)),
    sideOf('gained', compileSource(source, config.rules)),
  ];
  // One reading serves both where it can, so that a log that is still growing shows them the same lines.
  const passes = isDeepStrictEqual(oldSource.logFormat, source.logFormat) ? [sides] : sides.map((side) => [side]);
  const isLinked = Boolean(source.derived ?? oldSource.derived);
  const pipe = files.find((file) => file === '-' || statSync(file, { throwIfNoEntry: false })?.isFIFO());
  if ((passes.length > 1 || isLinked) && pipe !== undefined) {
    const why = isLinked ? 'an alert uses other alerts or sources' : 'the two configs differ in logFormat';
    throw new UserError(`${why}, so the log is read twice: give a file, and not a pipe`);
  }

  const masking = { gained: maskingOf(config, source), lost: maskingOf(config, oldSource) };
  const difference = new Difference();
  let reading: Reading | undefined;
  const drops: string[] = [];
  for (const [change, own] of isLinked
    ? ([
        ['lost', old],
        ['gained', config],
      ] as const)
    : []) {
    if (!own.sources.has(source.name)) continue;
    // Both sides read today's logs.
    const located = [...own.sources].map(
      ([name, one]) => [name, { ...one, pathInfo: (config.sources.get(name) ?? one).pathInfo }] as const,
    );
    const involved = files.length > 0 ? aloneWithFiles(source.name, own) : linkedSets([source.name], own)[0]!;
    const run = new ReplayRun({ ...own, sources: new Map(located) }, involved);
    const take = (all: Notification[]) =>
      difference.add(
        change,
        all.filter(({ dataSource }) => dataSource === source.name),
      );
    await run.read(files, take);
    take(run.engine.finish(options.until));
    reading = run.readings.get(source.name);
    drops.push(...describeDrops({ stats: () => run.engine.stats(source.name) }));
  }
  for (const pass of isLinked ? [] : passes) {
    const plans = pass.map(({ job }) => job.plan);
    const fields = [...new Set(plans.flatMap((plan) => plan.fields))];
    const plan = { fields, checks: plans.flatMap(({ checks }) => checks), ticks: plans.some(({ ticks }) => ticks) };
    const maxOutOfOrderMillis = Math.max(...pass.map(({ job }) => job.maxOutOfOrderMillis));
    reading = new Reading({ ...pass.at(-1)!.job, pathInfo: source.pathInfo, maxOutOfOrderMillis, plan }, false, {
      mask: masking.gained.text,
    });
    for await (const epoch of reading.epochs(files)) {
      for (const { change, job, engine } of pass) {
        const slots = job.plan.fields.map((name) => fields.indexOf(name));
        const entries = epoch.entries.map(({ time, values }) => ({ time, values: slots.map((slot) => values[slot]) }));
        difference.add(change, engine.judge({ ...epoch, entries }));
      }
    }
    for (const { change, engine } of pass) difference.add(change, engine.finish(options.until));
  }

  const changes = difference.changes.map((one) => masking[one.change].notification(one));
  const lines = (one: (typeof changes)[number]) =>
    describe(one).map((line) => `${one.change === 'gained' ? '+' : '-'} ${line}`);
  await print(changes.flatMap((one) => (options.json ? JSON.stringify(one) : lines(one))));
  const gained = changes.filter(({ change }) => change === 'gained');
  reading!.finish(`${counted(gained.length, 'notification')} gained`, `${changes.length - gained.length} lost`);
  for (const line of new Set([...drops, ...sides.flatMap(({ engine }) => describeDrops(engine))])) tell(line);
  const alarms = gained.filter(({ status }) => status !== 'resolved').length;
  if (alarms > (options.maxNew ?? Infinity)) {
    throw new UserError(`the change raises ${counted(alarms, 'new alert')}, and --max-new allows ${options.maxNew}`, 1);
  }
}
