import type { Chunk, Positions, Source } from '@logbuddy/sources';

/** The most bytes that are examined before a decision is forced. */
const ENOUGH_BYTES = 64 << 10;

/** Returns undefined if it needs more bytes. With `final` there are no more, and it must answer. */
export type Decide<T> = (head: Buffer, final: boolean) => T | undefined;

/**
 * Decides something from a source's first bytes, and returns a source that gives them again: a pipe cannot go back.
 * `waitForMore` is called at the source's end, and says whether to look again.
 */
export async function peek<T>(
  source: Source,
  from: Positions | undefined,
  decide: Decide<T>,
  waitForMore: () => Promise<boolean>,
): Promise<[Source, T]> {
  const positions = await source.seek(from);
  const seen: { part: string; chunk: Chunk }[] = [];
  let head = Buffer.alloc(0);
  let answer: T | undefined;
  while (answer === undefined) {
    const [part] = (await source.poll()).parts;
    const chunk = part === undefined ? undefined : await source.read(part, ENOUGH_BYTES / 16);
    if (chunk) {
      seen.push({ part: part!, chunk: { ...chunk, bytes: Buffer.from(chunk.bytes) } });
      head = Buffer.concat([head, chunk.bytes]);
    }
    answer = decide(head, chunk ? head.length >= ENOUGH_BYTES : !(await waitForMore()));
  }

  const placeOf = (name: string) => seen.findIndex(({ part }) => part === name);
  const again = {
    seek: async () => positions,
    async poll() {
      const poll = await source.poll();
      return { ...poll, parts: [...seen.map(({ part }) => part), ...poll.parts] };
    },
    read: async (part, most) => (placeOf(part) < 0 ? source.read(part, most) : seen.splice(placeOf(part), 1)[0]!.chunk),
    wouldWait: (part) => placeOf(part) < 0 && source.wouldWait?.(part) === true,
    select: source.select?.bind(source),
    committed: source.committed?.bind(source),
    tail: source.tail?.bind(source),
    drain: source.drain?.bind(source),
    close: () => source.close(),
    get membership() {
      return source.membership;
    },
    gatherMillis: source.gatherMillis,
    isByteStream: source.isByteStream,
    partialLineMillis: source.partialLineMillis,
    // This type lists every member of `Source`, so a new member fails to compile until it is passed on here.
  } satisfies Source & Record<keyof Source, unknown>;
  return [again, answer];
}
