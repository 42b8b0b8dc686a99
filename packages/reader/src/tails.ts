import { CompiledPlan, type LogFormat, PartDecoder, WrongEncoding } from '@logbuddy/parse';
import type { PartTail, Source } from '@logbuddy/sources';
import type { Tail } from '@logbuddy/time';

const PARSED = { field: 'parseError', exists: false };

/** The times of the last entries of these parts, for those whose source can show them before they are read. */
export async function readTails(source: Source, parts: string[], format: LogFormat, now: number) {
  const tails = new Map<string, Tail>();
  let plan: CompiledPlan | undefined;
  for (const part of parts) {
    const tail = await source.tail?.(part);
    if (!tail) continue;
    plan ??= new CompiledPlan({ format, fields: [PARSED.field], checks: [PARSED], datedOnly: true, plain: true });
    tails.set(part, { times: timesIn(tail, plan, now), createdAt: tail.createdAt, writtenAt: tail.writtenAt });
  }
  return tails;
}

function timesIn({ top, bytes, fields }: PartTail, plan: CompiledPlan, now: number): number[] {
  const decoder = new PartDecoder(plan);
  const info = { fields, now, live: false, flush: true };
  try {
    if (top.length > 0) decoder.decode(top, info);
    return decoder.decode(bytes, info).items.flatMap(({ wanted, time }) => (wanted ? time : []));
  } catch (error) {
    if (error instanceof WrongEncoding) return [];
    throw error;
  }
}
