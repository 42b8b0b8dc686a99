// Reads a request to Elasticsearch's `_bulk`: lines that name an action, each followed by its document.
import { isObject } from '@logbuddy/base';
import type { Batch } from '../batches.ts';
import { RecordWriter } from './writers.ts';

const LF = 10;
/** Elasticsearch's own limit. */
const MAX_INDEX_LENGTH = 255;

const PLAIN_ID = /"_id":"[\w-]*"/;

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

/** `index` is the one in the URL, for actions that name none. The answer is valid once the batches are committed. */
export function readBulk(body: Buffer, fields: Batch['fields'], index?: string): { batches: Batch[]; answer: string } {
  const records = new RecordWriter(fields);
  const fieldsOfEach: Action['fields'][] = [];
  const items: string[] = [];
  const endOfLine = (from: number) => (body.indexOf(LF, from) + 1 || body.length + 1) - 1;
  let [line, action]: [string, Action | undefined] = ['', undefined];
  for (let start = 0, end = 0; start < body.length; start = end + 1) {
    end = endOfLine(start);
    const text = body.toString('utf8', start, end).replace(PLAIN_ID, '"_id":0');
    if (text.trim() === '') continue;
    // Most shippers write the same action before every document, but for its id.
    if (text !== line) [line, action] = [text, actionOf(text, items.length + 1, index, action)];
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
