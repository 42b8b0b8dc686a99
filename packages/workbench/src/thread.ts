// The thread of `Workbench`. It answers each task with its result, or with why there is none.
import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { messageOf, UserError } from '@logbuddy/base';
import { backtest, otherSources } from './backtest.ts';
import { DraftError, type Subject } from './draft.ts';
import { explainLines } from './explain.ts';
import type { RecentLog } from './recent.ts';
import type { Refusal } from './refusal.ts';
import { search } from './search.ts';

const MOST_EXPLAINED = 10;

/** `recent` is a `RecentLog`, as JSON. Without `file`, the line is taken for one of the file that was written last. */
async function explain(request: Subject & { line: string; file?: string; rule?: string; recent?: string }) {
  const { chunks }: RecentLog = JSON.parse(request.recent ?? '{"chunks": []}');
  const files = [...new Set(chunks.flatMap(({ fields }) => fields._file ?? []))];
  const file = request.file ?? files[0];
  const filled = chunks.filter(({ bytes }) => bytes !== '');
  const start = filled.find(({ fields }) => fields._file === file) ?? filled[0];
  const options = { file, start: start && Buffer.from(start.bytes, 'base64'), rule: request.rule };
  return { file, files, explained: explainLines(request.line, request, { ...options, mostRecords: MOST_EXPLAINED }) };
}

const TASKS = { explain, search, backtest, otherSources };
export type Tasks = typeof TASKS;

async function answerTasks(): Promise<void> {
  for await (const [{ task, request }] of on(parentPort!, 'message')) {
    try {
      parentPort!.postMessage({ result: await TASKS[task as keyof Tasks](request) });
    } catch (error) {
      const faults = error instanceof DraftError ? error.faults : undefined;
      const refusal: Refusal = { status: error instanceof UserError ? 400 : 500, message: messageOf(error), faults };
      parentPort!.postMessage({ refusal });
    }
  }
}

void answerTasks();
