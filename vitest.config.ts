import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { PATIENCE_MILLIS } from './tests/support/chance.mjs';

/** CI installs all that the tests need, so there a skip is a failure. */
const noSkips = {
  onTestCaseResult(test) {
    if (!process.env.LOGBUDDY_NO_SKIPS || test.result().state !== 'skipped') return;
    console.error(`Not allowed to skip: ${test.fullName}`);
    process.exitCode = 1;
  },
};

/** The files that take minutes start first, so that none of them runs alone at the end. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) => Number(/cluster-chaos|install|slow.console/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

const at = (path) => new URL(path, import.meta.url);
const EVERY_FILE = ['{packages,services}/*/test/**/*.test.ts', 'tests/**/*.test.ts'];
/** The code under test here keeps connections, watchers or timers in its modules. All other code keeps only caches there. */
const STATEFUL = /^(?:packages.(?:notify|reader|sources(?!.test.tables))|services.ingest)\b/;

function testFilesIn(folder) {
  const names = existsSync(at(folder)) ? readdirSync(at(folder), { recursive: true }) : [];
  return names.filter((name) => name.endsWith('.test.ts')).map((name) => `${folder}/${name}`);
}

/** These unit tests share their processes, which saves loading the source for each file. One that mocks a module or a variable cannot. */
const sharing = ['packages', 'services']
  .flatMap((parent) => readdirSync(at(parent)).flatMap((name) => testFilesIn(`${parent}/${name}/test`)))
  .filter((file) => !STATEFUL.test(file) && !readFileSync(at(file), 'utf8').match(/vi\.(?:mock|stubEnv)\(/));

const excluded = [
  // Without a broker's address, this file has no test.
  ...(process.env.LOGBUDDY_TEST_KAFKA || process.env.LOGBUDDY_TEST_PULSAR ? [] : ['tests/real-brokers.test.ts']),
  // A container may not be allowed to mount anything.
  ...(existsSync('/dev/fuse') ? [] : ['tests/slow/hung-mount.test.ts']),
  ...(process.env.LOGBUDDY_SLOW_TESTS ? [] : ['tests/slow/**']),
];

const common = {
  setupFiles: ['tests/support/setup.ts'],
  // These limits only end a test that would hang.
  testTimeout: 2 * PATIENCE_MILLIS,
  hookTimeout: 2 * PATIENCE_MILLIS,
  expect: { poll: { timeout: PATIENCE_MILLIS } },
};

export default defineConfig({
  test: {
    projects: [
      { test: { ...common, name: 'isolated', include: EVERY_FILE, exclude: [...excluded, ...sharing] } },
      { test: { ...common, name: 'shared', include: sharing, isolate: false } },
    ],
    reporters: ['default', noSkips],
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
  },
});
