// The thread of `Workbench`. It answers each task with its result, or with why there is none.
import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { messageOf, UserError } from '@logbuddy/base';
import { backtest } from './backtest.ts';
import { DraftError, type Subject } from './draft.ts';
import { explainLines } from './explain.ts';
import type { Refusal } from './host.ts';
import type { RecentChunk } from './recent.ts';

const MOST_EXPLAINED = 10;

function explain({ line, recent = '[]', ...subject }: Subject & { line: string; recent?: string }) {
  const first = (JSON.parse(recent) as RecentChunk[]).find(({ bytes }) => bytes !== '');
  return explainLines(line, subject, async () => first && Buffer.from(first.bytes, 'base64'), MOST_EXPLAINED);
}

const TASKS = { explain, backtest };
export type Tasks = typeof TASKS;

for await (const [{ task, request }] of on(parentPort!, 'message')) {
  try {
    parentPort!.postMessage({ result: await TASKS[task as keyof Tasks](request) });
  } catch (error) {
    const faults = error instanceof DraftError ? error.faults : undefined;
    const refusal: Refusal = { status: error instanceof UserError ? 400 : 500, message: messageOf(error), faults };
    parentPort!.postMessage({ refusal });
  }
}
