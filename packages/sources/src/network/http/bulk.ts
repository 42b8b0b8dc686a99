// Reads a request to Elasticsearch's `_bulk`: lines that name an action, each followed by its document.
import { isObject } from '@logbuddy/base';
import type { Batch } from '../batches.ts';
import { RecordWriter } from './writers.ts';

const LF = 10;
/** Elasticsearch's own limit. */
const MAX_INDEX_LENGTH = 255;

/** An id that needs no escapes. */
const PLAIN_ID = /(?<="_id":")[\w-]*(?=")/;
const IS_IN_PLAIN_ID = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w-]/.test(String.fromCharCode(byte))));

const CREATED = { status: 201 };
const REFUSED = {
  status: 400,
  error: { type: 'illegal_argument_exception', reason: 'LogBuddy stores no documents: use index or create' },
};
/** By action, its item in the answer. */
const ITEMS = new Map(
  Object.entries({ index: CREATED, create: CREATED, update: REFUSED, delete: REFUSED }).map(([name, result]) => [
    name,
    JSON.stringify({ [name]: result }),
  ]),
);

interface Action {
  name: string;
  fields: Batch['fields'] | undefined;
}

/** Where an action's line lies in the body. `idStart` is -1 where it has no plain id. */
interface ActionLine {
  start: number;
  end: number;
  idStart: number;
  idLength: number;
}

/** `index` is the one in the URL, for actions that name none. The answer is valid once the batches are committed. */
export function readBulk(body: Buffer, fields: Batch['fields'], index?: string): { batches: Batch[]; answer: string } {
  const records = new RecordWriter(fields);
  const fieldsOfEach: Action['fields'][] = [];
  const items: string[] = [];
  const endOfLine = (from: number) => (body.indexOf(LF, from) + 1 || body.length + 1) - 1;
  let line: ActionLine | undefined;
  let action: Action | undefined;
  for (let start = 0, end = 0; start < body.length; start = end + 1) {
    // Most shippers write the same action before every document, but for its id.
    end = line ? endIfAlike(body, start, line) : -1;
    if (end < 0) {
      end = endOfLine(start);
      const text = body.toString('utf8', start, end);
      if (text.trim() === '') continue;
      action = actionOf(text, items.length + 1, index, action);
      const id = PLAIN_ID.exec(body.toString('latin1', start, end));
      line = { start, end, idStart: id ? start + id.index : -1, idLength: id?.[0].length ?? 0 };
    }
    const { name } = action!;
    items.push(ITEMS.get(name)!);
    if (name === 'delete') continue;
    start = end + 1;
    end = endOfLine(start);
    if (end <= start) throw new Error(`action ${items.length} has no document`);
    if (name === 'update') continue;
    records.out.copy(body, start, end);
    records.endRecord();
    fieldsOfEach.push(action!.fields);
  }

  const batches = records.finish(true, (at) => fieldsOfEach[at]);
  // Fluent Bit looks for `"errors":false,"items":[` as text where the answer is longer than its buffer.
  return { batches, answer: `{"took":0,"errors":${items.length > fieldsOfEach.length},"items":[${items.join(',')}]}` };
}

/** The end of the line at `start` if it is the same as `earlier` but for its id, and otherwise -1. */
function endIfAlike(body: Buffer, start: number, earlier: ActionLine): number {
  let at = start;
  for (let from = earlier.start; from <= earlier.end; from++, at++) {
    if (from === earlier.idStart) {
      from += earlier.idLength;
      while (IS_IN_PLAIN_ID[body[at]!]) at++;
    }
    if (body[at] !== body[from]) return -1;
  }
  return at - 1;
}

function actionOf(line: string, number: number, usualIndex: string | undefined, before: Action | undefined): Action {
  let parsed: unknown;
  try {
    parsed = JSON.parse(line);
  } catch {
    throw new Error(`action ${number} is not JSON`);
  }
  const [[name, settings] = ['', undefined], ...more] = isObject(parsed) ? Object.entries(parsed) : [];
  if (!ITEMS.has(name) || more.length > 0 || !isObject(settings)) {
    throw new Error(`action ${number} is none of ${[...ITEMS.keys()].join(', ')}`);
  }
  const index = settings._index ?? usualIndex;
  if (index === undefined) return { name, fields: undefined };
  if (typeof index !== 'string' || index.length > MAX_INDEX_LENGTH) {
    throw new Error(`the index of action ${number} is not a text of up to ${MAX_INDEX_LENGTH} characters`);
  }
  return { name, fields: index === before?.fields?._index ? before.fields : { _index: index } };
}
