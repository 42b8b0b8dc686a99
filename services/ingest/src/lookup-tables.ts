import { heldTable, type Table, tableOf } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';
import type { LookupFileResponse } from '@logbuddy/protocol/grpc';

type ReadPage = (digest: string, offset: number) => Promise<LookupFileResponse>;

/** The fetches under way, by digest, so that sources which open together fetch a file once. */
const fetching = new Map<string, Promise<Table>>();

/** A job names its lookups' tables by digest. This fills them in, from this process or else from the rule service. */
export async function fillLookups({ logFormat }: Job, readPage: ReadPage): Promise<void> {
  for (const lookup of Object.values(logFormat.lookups ?? {})) {
    const { digest, key } = lookup.table;
    if (!heldTable(digest) && !fetching.has(digest)) {
      fetching.set(
        digest,
        fetchTable(digest, key, readPage).finally(() => fetching.delete(digest)),
      );
    }
    lookup.table = heldTable(digest) ?? (await fetching.get(digest)!);
  }
}

async function fetchTable(digest: string, key: string, readPage: ReadPage): Promise<Table> {
  const first = await readPage(digest, 0);
  const file = new Uint8Array(first.size);
  file.set(first.bytes);
  for (let at = first.bytes.length; at < file.length; ) {
    const { bytes } = await readPage(digest, at);
    file.set(bytes, at);
    at += bytes.length;
  }
  return tableOf(file.buffer, key);
}
