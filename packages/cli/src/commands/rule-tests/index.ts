// `logbuddy test`: runs the user's rule tests, each of which gives log lines and the notifications that they must raise.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UserError } from '@logbuddy/base';
import {
  type Config,
  compileSource,
  configDirOf,
  type LoadedTest,
  loadRuleTests,
  type TestLog,
} from '@logbuddy/config';
import { involvedIn, LinkedReplay } from '@logbuddy/engine';
import type { Job, Notification } from '@logbuddy/protocol';
import type { Chunk, Source } from '@logbuddy/sources';
import { configOf, type GlobalOptions } from '../../config.ts';
import { CommandContext } from '../../read/context.ts';
import { Reading } from '../../read/reading.ts';
import { maskingOf } from '../../terminal/masking.ts';
import { describe, describeDrops } from '../../terminal/notifications.ts';
import { counted, print, tell } from '../../terminal/output.ts';
import { compare } from './expectations.ts';
import { skippedMatch } from './filter-check.ts';

const MOST_UNEXPECTED = 20;

export async function test(options: GlobalOptions, given: string[]): Promise<void> {
  const config = await configOf(options);
  const folder = relative('', join(configDirOf(options.config, process.env), 'tests')) || '.';
  const paths = given.length > 0 ? given.flatMap(filesOf) : existsSync(folder) ? filesOf(folder) : [];
  if (paths.length === 0) throw new UserError(`there is no test file (*.yaml) in ${given.join(', ') || folder}`);
  const tests = loadRuleTests(paths, config);
  let failed = 0;
  for (const one of tests) {
    const trouble = await run(one, config);
    if (trouble.length > 0) failed++;
    const heading = `${trouble.length > 0 ? 'FAIL' : 'ok  '}  ${one.place}  ${one.name}`;
    await print([heading, ...trouble.map((line) => `      ${line}`)]);
  }
  tell(`${tests.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}

function filesOf(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.ya?ml$/.test(name));
  return names.sort().map((name) => join(path, name));
}

function bytesOf({ lines = [] }: TestLog): Buffer {
  const texts = lines.map((line) => (typeof line === 'string' ? line.replace(/\n$/, '') : JSON.stringify(line)));
  return Buffer.from(`${texts.join('\n')}\n`);
}

/** A test's files, or its lines as a source with one part. */
function inputOf(test: TestLog): string[] | Source {
  if (test.files) return test.files;
  const chunks: Chunk[] = [{ bytes: bytesOf(test), position: 1, last: true, fields: test.fields ?? {} }];
  return {
    partialLineMillis: 0,
    seek: async () => new Map(),
    poll: async () => ({ parts: chunks.map(() => 'lines'), lag: 0 }),
    read: async () => chunks.pop(),
    async close() {},
  };
}

/** Parses every record, for what the filter leaves unknown: complete counts of trouble, and the newest time. */
async function parseAll(test: TestLog, job: Job, mask: (text: string) => string) {
  const plan = { fields: job.plan.fields, checks: [{ after: '1970-01-01' }], ticks: false };
  const reading = new Reading({ ...job, plan }, false, { dense: true, mask });
  let newest = -Infinity;
  for await (const { entries } of reading.epochs(inputOf(test))) {
    for (const { time } of entries) newest = Math.max(newest, time);
  }
  return { reading, newest };
}

/** One source's part in a test. */
async function partOf(name: string, log: TestLog, { app, sources, rules }: Config) {
  const { spec, job: configured } = compileSource(sources.get(name)!, rules);
  // The lines in a test file are UTF-8, whatever the source's own encoding.
  const job = log.files ? configured : { ...configured, logFormat: { ...configured.logFormat, encoding: undefined } };
  const masking = maskingOf({ app }, sources.get(name)!);
  return { name, log, spec, job, masking, ...(await parseAll(log, job, masking.text)) };
}

/** Runs one test through the same plan, filter and engine as the services. Returns what is wrong, as lines to print. */
async function run(test: LoadedTest, config: Config): Promise<string[]> {
  const { sources, derived } = involvedIn([test.source], config.sources);
  const logs = new Map<string, TestLog>([...Object.entries(test.otherSources ?? {}), [test.source, test]]);
  const parts = await Promise.all(sources.map((name) => partOf(name, logs.get(name) ?? {}, config)));
  const { job, masking, reading } = parts[0]!;
  const engine = new LinkedReplay(parts, derived);
  const batches: Notification[][] = [];
  const context = new CommandContext();
  const filtered = new Map<string, Reading>();
  const epochsOf = (name: string, job: Job, input: string[] | Source) => {
    const onChunk = context.watch(name, job, input);
    filtered.set(name, new Reading(job, false, { mask: masking.text, survey: name === test.source, onChunk }));
    return filtered.get(name)!.epochs(input);
  };
  // The other sources that a test gives lines of are there only for `context`.
  for (const [name, log] of [...logs].filter(([name]) => !sources.includes(name))) {
    for await (const _ of epochsOf(name, (await partOf(name, log, config)).job, inputOf(log)));
  }
  const epochs = new Map(parts.map(({ name, job, log }) => [name, epochsOf(name, job, inputOf(log))]));
  await engine.judgeAll(epochs, async (notifications) => batches.push(await context.next(notifications)));
  batches.push(await context.finish(engine.finish(Math.max(...parts.map(({ newest }) => newest)) + (test.wait ?? 0))));
  const got = batches
    .flat()
    .filter((one) => one.dataSource === test.source && (test.alerts?.includes(one.alertName) ?? true));

  const { missing, unexpected } = compare(test.expect, got, masking.notification);
  const trouble = [
    ...missing.flatMap(({ expectation: { alertName, status, ...rest }, nearest }) =>
      nearest
        ? [`different:  ${describe(nearest.notification)[0]}`, ...nearest.differences.map((line) => `    ${line}`)]
        : [
            `missing:    ${status.toUpperCase()} ${alertName} ${Object.keys(rest).length > 0 ? JSON.stringify(rest) : ''}`.trimEnd(),
          ],
    ),
    ...unexpected.slice(0, MOST_UNEXPECTED).map((one) => `unexpected: ${describe(one)[0]}`),
    ...(unexpected.length > MOST_UNEXPECTED ? [`… and ${unexpected.length - MOST_UNEXPECTED} more`] : []),
  ];
  const skipped = test.files ? undefined : skippedMatch(job, bytesOf(test), test.fields ?? {});
  if (skipped !== undefined)
    trouble.push(`LogBuddy's filter skips this matching line, which is a bug: ${masking.text(skipped)}`);
  const { read, parseFailures } = reading.counts;
  // A test that expects no notification must not pass merely because none of its lines parse.
  if (
    got.length === 0 &&
    parseFailures === read &&
    !job.plan.checks.some(({ field, exists }) => field === 'parseError' && exists)
  ) {
    trouble.push('no line could be read as an entry');
  }
  for (const { name, reading: other } of parts.slice(1)) {
    const { read, parseFailures } = other.counts;
    if (read > 0 && parseFailures === read) trouble.push(`no line of ${name} could be read as an entry`);
  }
  if (trouble.length === 0) return [];
  const stats = engine.stats(test.source);
  const { rules: counts, late, clock } = stats;
  const matches = Object.entries(counts).map(([name, { matches }]) => `${name} ${matches}`);
  const notes = [
    ...(late > 0 ? [`${late} late`] : []),
    ...(matches.length > 0 ? [`matches: ${matches.join(', ')}`] : []),
    ...(clock !== undefined && job.plan.ticks ? [`the clock ends at ${new Date(clock).toISOString()}`] : []),
  ];
  return [
    ...trouble,
    [counted(read, 'record'), ...notes].join('; '),
    ...reading.troubles,
    ...filtered.get(test.source)!.blindSpots,
    ...describeDrops({ stats: () => stats }),
  ];
}
