import { ifPresent, NoTable, Unfinished, unsupported } from '../errors.ts';
import type { Storage } from '../storage/storage.ts';

/** The settings in `hoodie.properties` that reading depends on. */
export interface Properties {
  name: string;
  version: number;
  timeline: string;
  partitionFields: string[];
  /** Of two records with one key, the greater in these fields wins. With none, the later does. */
  orderingFields: string[];
  /** Names a way of merging log files that is not implemented. It matters only where there are any. */
  otherMerge: string | undefined;
}

const PAYLOADS: Record<string, string> = {
  OverwriteWithLatestAvroPayload: 'COMMIT_TIME_ORDERING',
  DefaultHoodieRecordPayload: 'EVENT_TIME_ORDERING',
  EventTimeAvroPayload: 'EVENT_TIME_ORDERING',
};
const NEEDED = ['table.name', 'table.version'];
const DEFAULT_MERGER = 'eeb8d96f-b1e4-49fd-bbf8-28ac514178e5';

/** Parses Java's properties format: one to a line, with escapes. */
function parseProperties(text: string): Map<string, string> {
  const plain = (value: string) =>
    value.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code, one) => one ?? String.fromCharCode(Number.parseInt(code, 16)));
  const pairs = text.matchAll(/^hoodie\.([^=\s]+)\s*=\s*?(.*)$/gm);
  return new Map([...pairs].map(([, key, value]) => [key!, plain(value!.trim())]));
}

export async function readProperties(storage: Storage, root: string): Promise<Properties> {
  const path = `${root}/.hoodie/hoodie.properties`;
  // A writer makes the backup before it replaces the file.
  const read = async (from: string) => {
    const bytes = await ifPresent(storage.read(from));
    return bytes && parseProperties(bytes.toString('latin1'));
  };
  const own = await read(path);
  const all = NEEDED.every((key) => own?.has(key)) ? own : ((await read(`${path}.backup`)) ?? own);
  if (!all) throw new NoTable(`there is no Hudi table at ${root}: .hoodie has no hoodie.properties`);
  const absent = NEEDED.find((key) => !all.has(key));
  if (absent) throw new Unfinished(`${path} is half written: it has no hoodie.${absent}`);

  const version = Number(all.get('table.version'));
  const format = all.get('table.base.file.format') ?? 'PARQUET';
  const refusals = {
    [`Hudi table version ${version}`]: !(version >= 6 && version <= 9),
    [`${format} base files`]: format !== 'PARQUET',
    [`the table format ${all.get('table.format')}`]: (all.get('table.format') ?? 'native') !== 'native',
    'hoodie.populate.meta.fields=false': all.get('populate.meta.fields') === 'false',
    'hoodie.bootstrap.base.path': all.has('bootstrap.base.path'),
  };
  for (const [feature, applies] of Object.entries(refusals)) if (applies) throw unsupported(root, feature);

  const list = (text = '') => text.split(',').flatMap((name) => name.trim().split(':')[0] || []);
  const payload = all.get('compaction.payload.class')?.split('.').at(-1) ?? 'OverwriteWithLatestAvroPayload';
  const merger = all.get('compaction.record.merger.strategy') ?? DEFAULT_MERGER;
  const inferred = merger === DEFAULT_MERGER ? (PAYLOADS[payload] ?? payload) : merger;
  const mode = all.get('record.merge.mode') ?? inferred;
  const special = [...all].find(
    ([key, value]) => /^(?:table\.partial\.update\.mode|record\.merge\.property\.)/.test(key) && value !== 'NONE',
  );
  const ordering = all.get('table.ordering.fields') ?? all.get('table.precombine.field');
  return {
    name: all.get('table.name')!,
    version,
    timeline: `${root}/.hoodie${version < 8 ? '' : `/${all.get('timeline.path') ?? 'timeline'}`}`,
    partitionFields: list(all.get('table.partition.fields')),
    orderingFields: mode === 'EVENT_TIME_ORDERING' ? list(ordering) : [],
    otherMerge: Object.values(PAYLOADS).includes(mode) ? special && `hoodie.${special[0]}` : `the merge mode ${mode}`,
  };
}
