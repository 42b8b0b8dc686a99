import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { message, sendTo } from './support.ts';

const dir = mkdtempSync(join(tmpdir(), 'logbuddy-exec-'));
const file = join(dir, 'out');
afterAll(() => rmSync(dir, { recursive: true }));

const script = (text, more = {}) => ({ type: 'exec', command: ['sh', '-c', text, file], ...more });

test("a program gets the notification on its standard input, and not LogBuddy's token", async () => {
  vi.stubEnv('LOGBUDDY_TOKEN', 'secret');
  const sent = message({ summary: '$(exit 1)' });
  expect(await sendTo(script('cat > "$0"; test -z "$LOGBUDDY_TOKEN"'), sent)).toMatchObject({ result: 'sent' });
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(sent);
  vi.unstubAllEnvs();
});

test.each([
  [script('exit 0'), { result: 'sent', answer: 'exit 0' }],
  [script('echo one >&2; echo no token=abc >&2; exit 3'), { result: 'retry', reason: 'exit 3: no token=***' }],
  [script('sleep 60', { timeoutMillis: 50 }), { result: 'retry', reason: 'no answer within 0.05 s' }],
  [
    { type: 'exec', command: [join(dir, 'missing')] },
    { result: 'failed', reason: 'the program does not exist' },
  ],
])('the outcome of %j, which reads none of a large input', async (config, outcome) => {
  expect(await sendTo(config, message({}, ['x'.repeat(500_000)]))).toEqual(outcome);
});

test.runIf(process.platform === 'linux')('a stop kills what the program has started, too', async () => {
  const stopper = new AbortController();
  const outcome = sendTo(script('sleep 60 & echo $! > "$0"; wait'), message(), stopper.signal);
  const textOf = (path) => {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return '';
    }
  };
  const pid = await vi.waitUntil(() => Number(textOf(file)));
  stopper.abort();
  expect(await outcome).toEqual({ result: 'retry', reason: 'stopped' });
  await expect.poll(() => textOf(`/proc/${pid}/cmdline`)).toBe('');
});
