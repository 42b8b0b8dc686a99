// Finds a source's recent lines that match a query once their secrets are masked.
import { UserError } from '@logbuddy/base';
import { type Check, compileCheck, compileQuery, fieldsOf, QueryError } from '@logbuddy/checks';
import { compileSource } from '@logbuddy/config';
import { createRedactor } from '@logbuddy/notify';
import type { Subject } from './draft.ts';
import { maskEntries } from './masked-entries.ts';
import { allEpochsOf, EVERY_RECORD, type RecentLog } from './recent.ts';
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
  const redactor = createRedactor(app.redact, app.redactExcept);
  const fields = [...new Set([...fieldsOf(check), ...fieldsToShow(job.logFormat)])];
  const { chunks }: RecentLog = JSON.parse(recent);
  const epochs = await allEpochsOf(chunks, { ...job, plan: { fields, checks: [EVERY_RECORD], ticks: false } });
  const entries = epochs.flatMap((epoch) => epoch.entries);
  maskEntries(entries, fields, redactor);
  const found = entries.filter(compileCheck(check, fields));
  const logs = shownLines(found.slice(-MOST_LINES), fields, redactor).reverse();
  return { read: entries.length, matches: found.length, logs };
}
