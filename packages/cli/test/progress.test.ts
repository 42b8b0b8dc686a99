import { expect, test } from 'vitest';
import { describeLag } from '../src/terminal/progress.ts';

test.each([
  [2_500_000, undefined, '3 MB'],
  [2_500_000, 'messages', '2,500,000 messages'],
  [119_400, 'millis', '2m of the stream'],
  [1, 'commits', '1 commit'],
])('a lag of %d %s reads "%s"', (lag, lagUnit, text) => expect(describeLag({ lag, lagUnit })).toBe(text));
