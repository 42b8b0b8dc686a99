import { constants } from 'node:buffer';
import { expect, onTestFinished, test, vi } from 'vitest';
import { piecesOf, write } from '../src/terminal/output.ts';

test('lines are joined into pieces that hold all of them, in order', () => {
  const lines = Array.from({ length: 30_000 }, (_, i) => (i % 7 ? `line ${i}` : ''));
  const pieces = [...piecesOf(lines)];
  expect(pieces.join('')).toBe(`${lines.join('\n')}\n`);
  expect(pieces.length).toBeLessThan(10);
  expect([...piecesOf([])]).toEqual([]);
});

test('more may go out at once than one string can hold', () => {
  const lines = Array(600).fill('x'.repeat(1e6));
  const total = [...piecesOf(lines)].reduce((sum, { length }) => sum + length, 0);
  expect(total).toBeGreaterThan(constants.MAX_STRING_LENGTH);
});

test('a slow reader gets one piece at a time, since a pipe refuses a very long backlog', async () => {
  const written = vi.spyOn(process.stdout, 'write').mockReturnValue(false);
  onTestFinished(() => written.mockRestore());
  const writing = write(['a', 'b']);
  for (const count of [1, 2]) {
    await vi.waitUntil(() => written.mock.calls.length >= count);
    expect(written).toHaveBeenCalledTimes(count);
    process.stdout.emit('drain');
  }
  await writing;
});
