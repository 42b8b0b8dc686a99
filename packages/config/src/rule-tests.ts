import { dirname, resolve } from 'node:path';
import { type Fault, isObject, printable, type Static, suggestion, UserError, under } from '@logbuddy/base';
import { involvedIn } from '@logbuddy/engine';
import { logTypesOf } from '@logbuddy/parse';
import { contextSources } from './context.ts';
import { ConfigFile } from './document.ts';
import type { Config } from './load.ts';
import type { RuleTest, RuleTestFile, TestLog } from './rule-test-schema.ts';
import { alertsByName, type SourceConfig } from './schemas.ts';
import { validate } from './validate.ts';

export type { Expectation, TestLog } from './rule-test-schema.ts';

export interface LoadedTest extends RuleTest {
  source: string;
  /** `file:line` */
  place: string;
}

/** The tests in these files. Throws with every fault at once. Variables are not expanded: log lines may hold `${`. */
export function loadRuleTests(paths: string[], config: Config): LoadedTest[] {
  const problems: string[] = [];
  const tests = paths.flatMap((path) => {
    const file = new ConfigFile('', path);
    if (!file.exists) problems.push(`${path}: there is no such file`);
    for (const { line, message } of file.problems) problems.push(`${path}:${line}: ${message}`);
    if (!file.value) return [];
    const misfits = validate({ test: file.value }, resolve(dirname(path)));
    const faults: Fault[] = misfits.map(({ path, message }) => ({ path: path.slice(1), message }));
    const { source, tests } = file.value as Static<typeof RuleTestFile>;
    const only = config.sources.size === 1 ? [...config.sources.keys()][0] : undefined;
    const loaded = (misfits.length > 0 ? [] : tests).map((test, i) => {
      const full = { ...test, source: test.source ?? source ?? only!, place: `${path}:${file.lineOf(['tests', i])}` };
      faults.push(...under(['tests', i], testFaults(full, config)));
      return full;
    });
    for (const fault of faults) {
      problems.push(
        [`${path}:${file.lineOf(fault.path)}`, fault.path.join('.'), fault.message].filter(Boolean).join(': '),
      );
    }
    return loaded;
  });
  if (problems.length > 0) throw new UserError(`the tests cannot run:\n  ${problems.map(printable).join('\n  ')}`);
  return tests;
}

function logFaults({ lines, files, fields }: TestLog, source: SourceConfig | undefined): Fault[] {
  const faults: Fault[] = [];
  const problem = (message: string, ...path: Fault['path']) => faults.push({ path, message });
  if (!lines === !files) problem('takes either "lines" or "files"');
  if (files && fields) problem('goes with "lines": a file gets its fields from its path', 'fields');
  lines?.forEach((line, i) => {
    // YAML reads `- error: disk full` as a key and a value, and `- 42` as a number.
    if (typeof line !== 'string' && !isObject(line)) problem('must be text, or keys and values: quote it', 'lines', i);
  });
  if (source && !logTypesOf(source.logFormat).includes('JSON') && !source.logFormat.envelope && lines?.some(isObject)) {
    problem(`is read as keys and values, and ${source.name} is not JSON: quote it`, 'lines', lines.findIndex(isObject));
  }
  return faults;
}

function testFaults(test: LoadedTest, { sources }: Config): Fault[] {
  const { source: name, otherSources = {}, alerts, expect } = test;
  const source = sources.get(name);
  const faults = logFaults(test, source);
  const problem = (message: string, ...path: Fault['path']) => faults.push({ path, message });
  if (!source) {
    const known = [...sources.keys()];
    if (name === undefined) problem(`needs "source": one of ${known.join(', ')}`);
    else problem(`no source is named "${name}"${suggestion(name, known)}`, 'source');
    return faults;
  }
  const used = [...involvedIn([name], sources).sources, ...contextSources([source])].filter((other) => other !== name);
  for (const [other, log] of Object.entries(otherSources)) {
    if (used.includes(other)) faults.push(...under(['otherSources', other], logFaults(log, sources.get(other))));
    else
      problem(`is not another source that an alert of ${name} uses${suggestion(other, used)}`, 'otherSources', other);
  }
  // A misspelled name must not let a test of silence pass.
  const names = [...alertsByName(source).keys()];
  const known = (alert: string, ...path: Fault['path']) =>
    names.includes(alert) || !problem(`${name} has no alert named "${alert}"${suggestion(alert, names)}`, ...path);
  for (const [i, alert] of alerts?.entries() ?? []) known(alert, 'alerts', i);
  for (const [i, { alertName }] of expect.entries()) {
    const path = ['expect', i, 'alertName'];
    if (known(alertName, ...path) && alerts?.includes(alertName) === false) problem('is not among "alerts"', ...path);
  }
  return faults;
}
