// Finds a source's recent lines that match a query.
import { UserError } from '@logbuddy/base';
import { type Check, compileQuery, type Entry, fieldsOf, QueryError } from '@logbuddy/checks';
import { compileSource } from '@logbuddy/config';
import { createRedactor } from '@logbuddy/notify';
import type { Subject } from './draft.ts';
import { EVERY_RECORD, epochsOf, type RecentLog } from './recent.ts';
import { fieldsToShow, shownLines } from './shown-lines.ts';

const MOST_LINES = 100;

export interface Lines {
  /** How many records were searched, and how many of them match. */
  read: number;
  matches: number;
  /** The newest that match, newest first. */
  logs: string[];
}

function checkOf(query: string | undefined): Check {
  try {
    return query?.trim() ? compileQuery(query) : EVERY_RECORD;
  } catch (error) {
    throw error instanceof QueryError ? new UserError(`the query has a fault at ${error.message}`) : error;
  }
}

/** `recent` is a `RecentLog`, as JSON. */
export async function search(request: Omit<Subject, 'rules'> & { query?: string; recent: string }): Promise<Lines> {
  const { app, source, query, recent } = request;
  const check = checkOf(query);
  // The query may name a lookup, which a job keeps only where an alert uses it.
  const job = { ...compileSource(source, {}).job, logFormat: source.logFormat };
  const fields = [...new Set([...fieldsOf(check), ...fieldsToShow(job.logFormat)])];
  const { chunks }: RecentLog = JSON.parse(recent);
  let [read, matches, newest] = [0, 0, [] as Entry[]];
  for await (const { entries, counts } of epochsOf(chunks, {
    ...job,
    plan: { fields, checks: [check], ticks: false },
  })) {
    read += counts.read;
    matches += entries.length;
    newest = newest.concat(entries.slice(-MOST_LINES)).slice(-MOST_LINES);
  }
  return { read, matches, logs: shownLines(newest, fields, createRedactor(app.redact, app.redactExcept)).reverse() };
}
