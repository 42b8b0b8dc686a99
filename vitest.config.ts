import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,services}/*/test/**/*.test.ts', 'tests/**/*.test.ts'],
    setupFiles: ['tests/support/properties.ts'],
    testTimeout: 90_000,
    maxWorkers: 3,
  },
});
