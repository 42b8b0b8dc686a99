import { expect } from 'vitest';
import { ROOT, test } from './support/index.ts';

const config = ['--config', `${ROOT}/config/examples`];

test('the example packs load with no warning', async ({ lab }) => {
  expect(await lab.run(['check', ...config])).toMatchObject({
    code: 0,
    err: '',
    out: expect.stringContaining('8 sources'),
  });
});

test('the example packs pass their rule tests', async ({ lab }) => {
  const { code, out } = await lab.run(['test', ...config]);
  expect(out).not.toContain('FAIL');
  for (const pack of ['nginx', 'haproxy', 'postgres', 'cloudtrail', 'sshd', 'kubernetes', 'java', 'nightly-job'])
    expect(out).toContain(`${pack}.yaml`);
  expect(code).toBe(0);
});
