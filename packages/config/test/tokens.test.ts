import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadTree } from '../src/index.ts';

const dir = mkdtempSync(join(tmpdir(), 'logbuddy-tokens-'));
writeFileSync(join(dir, 'secret'), ' from-file\n');
afterAll(() => rmSync(dir, { recursive: true }));

function load(secrets) {
  const tokens = Object.fromEntries(Object.entries(secrets).map(([name, token]) => [name, { token, role: 'read' }]));
  return loadTree({ app: { tokens }, ds: {}, rule: {} }, dir, { env: {}, sends: true });
}

test("${file:PATH} is a file's trimmed text, and $${ keeps it as it is", () => {
  const { app, faults } = load({ a: '${file:secret}', b: '$${file:secret}' });
  expect([faults, app.tokens.a.token, app.tokens.b.token]).toEqual([[], 'from-file', '${file:secret}']);
});

test.each([
  [{ a: '${file:missing}' }, 'the file missing cannot be read'],
  [{ a: '${file:.}' }, 'a regular file'],
  [{ a: '${UNSET:-}' }, 'not empty'],
  [{ a: 'same', b: 'same' }, 'also the token of "a"'],
  [{ admin: 'x' }, 'the audit log uses already'],
])('refuses %j', (secrets, message) => {
  expect(load(secrets).faults).toMatchObject([{ message: expect.stringContaining(message) }]);
});
