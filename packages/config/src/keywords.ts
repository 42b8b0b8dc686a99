import { resolve } from 'node:path';
import { formatDuration, messageOf, parseDuration, parseInstant, tildeProblem } from '@logbuddy/base';
import { compileRegex } from '@logbuddy/checks';

/** LogBuddy's own schema keywords. Each gives a value's loaded form, or throws the reason why it has none. */
export const KEYWORDS = {
  duration(text: string, least: number): number {
    const millis = /^-\d/.test(text) ? -1 : parseDuration(text.trim());
    if (millis === undefined || millis > Number.MAX_SAFE_INTEGER) {
      throw new Error(`"${text}" is not a duration: use milliseconds, or text such as "30s", "5m", "2h" or "7d"`);
    }
    if (millis < least)
      throw new Error(least > 0 ? `must be at least ${formatDuration(least)}` : 'must not be negative');
    return Math.ceil(millis);
  },
  regex(pattern: string): string {
    if (pattern.includes('\b'))
      throw new Error('in double quotes \\b is a backspace: write \\\\b for the edge of a word');
    compileRegex(pattern);
    return pattern;
  },
  instant(text: string): string {
    if (parseInstant(text) !== undefined) return text;
    throw new Error(`"${text}" is not an ISO 8601 time such as 2026-03-01T10:00:00Z`);
  },
  filePath(path: string, _: number, dir: string): string {
    const problem = tildeProblem(path);
    if (problem) throw new Error(problem);
    return resolve(dir, path);
  },
};

/** The `this` of a validator, through which its code reaches the keywords. */
export class KeywordContext {
  #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** Replaces `parent[key]` with its loaded form, or returns what is wrong with it. */
  load(
    keyword: keyof typeof KEYWORDS,
    setting: number,
    parent: Record<string, unknown>,
    key: string,
  ): string | undefined {
    try {
      parent[key] = KEYWORDS[keyword](String(parent[key]), setting, this.#dir);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}
