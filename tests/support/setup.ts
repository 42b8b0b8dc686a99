// Runs before each test file, and takes away the ways in which a test could fail by chance.
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeEach, vi } from 'vitest';
import { cases, PATIENCE_MILLIS, seeded } from './chance.mjs';

// Times with no offset are read in the machine's zone. The commands that tests start inherit this one.
process.env.TZ = 'UTC';

// Property tests are repeatable. PROPERTY_SEED and PROPERTY_RUNS explore further.
fc.configureGlobal({
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: cases(200),
});

// The jitter of back-offs is repeatable too, whichever tests have run before.
beforeEach(({ task }) => {
  Math.random = seeded(crc32(task.name));
});

// Vitest gives these waits one second, which a busy machine can miss, and has no setting for that.
for (const [name, wait] of Object.entries({ waitFor: vi.waitFor, waitUntil: vi.waitUntil }))
  vi[name] = (probe, options) => wait(probe, { timeout: PATIENCE_MILLIS, ...options });

// The next file may run in this process.
afterAll(() => void vi.useRealTimers());
