import { test as base } from 'vitest';
import { Lab } from './lab.mjs';

export * from './lab.mjs';
export * from './programs.mjs';

/** A test with a `lab` of its own. When it fails, what the commands logged is shown. */
export const test = base.extend({
  lab: async ({ task }, use) => {
    const lab = new Lab();
    await use(lab);
    if (task.result?.state === 'fail') for (const { err } of lab.runs) console.error(err.slice(-3000));
    await lab.close();
  },
});
