import { existsSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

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
    const isLong = ({ moduleId }) => Number(/cluster-chaos|install|every-format/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    include: ['{packages,services}/*/test/**/*.test.ts', 'tests/**/*.test.ts'],
    exclude: [
      // Without a broker's address, this file has no test.
      ...(process.env.LOGBUDDY_TEST_KAFKA || process.env.LOGBUDDY_TEST_PULSAR ? [] : ['tests/real-brokers.test.ts']),
      // A container may not be allowed to mount anything.
      ...(existsSync('/dev/fuse') ? [] : ['tests/slow/hung-mount.test.ts']),
      ...(process.env.LOGBUDDY_SLOW_TESTS ? [] : ['tests/slow/**']),
    ],
    setupFiles: ['tests/support/properties.ts'],
    reporters: ['default', noSkips],
    testTimeout: 90_000,
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
  },
});
