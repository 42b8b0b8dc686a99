import { CONTEXT_BYTES, KeptChunks } from '@logbuddy/context/kept';
import { type Chunk, capabilitiesOf, type PathInfo, type Source } from '@logbuddy/sources';
import type { RecentLog } from '@logbuddy/workbench';
import { tailsOf } from './tails.ts';

const WORKBENCH_BYTES = 1 << 20;

/** A source's latest records, for the workbench and for context. Files are read again; of any other source a copy is kept. */
export class Recent {
  readonly kept = new KeptChunks(WORKBENCH_BYTES);
  /** An alert may want the lines around any entry, so every chunk is copied, and more are kept. */
  givesContext = false;
  #files: PathInfo | undefined;
  /** The source's known backlog, in bytes. A chunk is not copied if the backlog behind it would evict it anyway. */
  #unread = 0;
  /** Chunks have been skipped since the last one was copied. */
  #isStale = false;
  /** The source leaves out the rows and columns that today's rules do not need, so a draft would be misjudged. */
  isPartial = false;

  watch(source: Source, pathInfo: PathInfo): void {
    this.#files = capabilitiesOf(pathInfo.platform).localFiles ? pathInfo : undefined;
    this.isPartial = source.select !== undefined;
    if (this.#files || this.isPartial) return;
    const [poll, read, seek] = [source.poll.bind(source), source.read.bind(source), source.seek.bind(source)];
    source.poll = async () => {
      const answer = await poll();
      const unread = answer.lagUnit ? 0 : answer.lag;
      // The count only falls until it reaches 0, so the copy is renewed now and then even under a backlog that never ends.
      this.#unread = this.#unread > 0 ? Math.min(this.#unread, unread) : unread;
      return answer;
    };
    source.read = async (part, maxBytes) => {
      const chunk = await read(part, maxBytes);
      if (chunk?.bytes.length) this.#keep(part, chunk);
      return chunk;
    };
    // A seek reads chunks again, which would then be in the copy twice.
    source.seek = (committed) => {
      this.kept.clear();
      return seek(committed);
    };
  }

  /** `fileBytes` is how much to read of a source's files. */
  async log(fileBytes: number): Promise<RecentLog> {
    const { chunks: read, ...leftOut } = this.#files
      ? await tailsOf(this.#files, fileBytes)
      : { chunks: this.kept.latest(WORKBENCH_BYTES) };
    const chunks = read.map(({ part, bytes, preamble, fields, records, columns, entries }) => ({
      ...{ part, preamble, fields, columns, entries },
      bytes: bytes.toString('base64'),
      records: records && {
        ends: [...records.ends],
        utf8: records.utf8,
        fields: Array.from(records.ends, (_, i) => records.fieldsOf?.(i)),
      },
    }));
    return { chunks, ...leftOut };
  }

  #keep(part: string, chunk: Chunk): void {
    this.#unread -= chunk.bytes.length;
    const wasStale = this.#isStale;
    this.#isStale = !this.givesContext && this.#unread >= WORKBENCH_BYTES;
    if (this.#isStale) return;
    if (wasStale) this.kept.clear();
    this.kept.mostBytes = this.givesContext ? CONTEXT_BYTES : WORKBENCH_BYTES;
    this.kept.add(part, chunk);
  }
}
