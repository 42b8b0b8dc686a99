import { CompiledPlan, type LogFormat, PartDecoder, WrongEncoding } from '@logbuddy/parse';
import type { PartTail, Source } from '@logbuddy/sources';
import { type BacklogOffsets, HOUR, type Tail } from '@logbuddy/time';
import type { Part, PartPosition } from './part.ts';

const PARSED = { field: 'parseError', exists: false };

/** By name: the ends of these parts, for those whose source can show them before they are read. */
export async function readTails(source: Source, parts: Iterable<Part>, format: LogFormat, now: number) {
  const tails = new Map<string, Tail>();
  let plan: CompiledPlan | undefined;
  for (const { name, position } of parts) {
    const tail = await source.tail?.(name);
    if (!tail) continue;
    plan ??= new CompiledPlan({ format, fields: [PARSED.field], checks: [PARSED], datedOnly: true, plain: true });
    const { createdAt, writtenAt } = tail;
    tails.set(name, { ...timesIn(tail, plan, now), createdAt, writtenAt, known: knownAt(position) });
  }
  return tails;
}

function timesIn({ top, bytes, fields }: PartTail, plan: CompiledPlan, now: number): Pick<Tail, 'times' | 'endsDated'> {
  const decoder = new PartDecoder(plan);
  const info = { fields, now, live: false, flush: true };
  try {
    if (top.length > 0) decoder.decode(top, info);
    const { items, records } = decoder.decode(bytes, info);
    const dated = items.filter(({ wanted }) => wanted);
    return { times: dated.map(({ time }) => time), endsDated: dated.at(-1)?.ordinal === records };
  } catch (error) {
    if (error instanceof WrongEncoding) return { times: [], endsDated: false };
    throw error;
  }
}

/** The clocks that were in use in the last hour before a position. Undefined where no dated line has been read. */
function knownAt(position: PartPosition | null): BacklogOffsets | undefined {
  const lastTime = position?.decoder?.dated?.[0];
  if (lastTime === undefined) return undefined;
  const clocks = position!.clocks?.[1] ?? [[0, lastTime]];
  const previous = Math.max(...clocks.map(([offset, newest]) => newest + offset));
  return { offsets: clocks.flatMap(([offset, newest]) => (newest + offset > previous - HOUR ? offset : [])), previous };
}
