import { resolve } from 'node:path';
import { Duration, OneOf, type Static, Strict, type TSchema, Type, tildeProblem } from '@logbuddy/base';
import { OptionFaults, type Refused, Text, unused } from '../options.ts';
import type { Platform } from '../source.ts';
import { hasScheme, isS3, type Storage, standardPath } from './storage/storage.ts';
import type { Table } from './table.ts';

const NO_PAST = { advice: 'a table is read as it is now, and then followed' };
const NO_SKIPPING = { harmless: 'false', advice: 'no row is skipped silently' };
const NO_REPEATS = { harmless: 'false', advice: 'a commit that rewrites rows is skipped, so that none repeats' };
const NO_FEED = { harmless: 'false', advice: 'only added rows are read' };

const common = Strict({
  path: Text(),
  startingOffsets: OneOf(['earliest', 'latest'], { default: 'earliest' }),
  failOnDataLoss: Type.Boolean({ default: false }),
  endpointUrl: Type.Optional(Type.String({ pattern: '^https?://' })),
  region: Text(),
  pollMillis: Type.Optional(Duration({ description: 'How often to look for a commit (200 ms; 2 s in S3)' })),
});

type Options = Static<typeof common> & Record<string, unknown>;

interface Format {
  /** The option that names the first commit to read, and its schema. */
  start?: [name: string, schema: TSchema];
  /** Spark's options that change only how Spark goes about it, or that ask for what is done anyway. */
  accepted: string[];
  refused: Refused;
  open(storage: Storage, root: string, start: number | undefined): Promise<Table>;
}

function tablePlatform({ start, accepted, refused: own, open }: Format): Platform<Options> {
  const refused: Refused = { ...own, ignoreMissingFiles: NO_SKIPPING, ignoreCorruptFiles: NO_SKIPPING };
  return {
    capabilities: { rereadable: true, readsInPart: true },
    options: Strict({
      ...unused([...accepted, 'maxFilesPerTrigger', 'maxBytesPerTrigger', ...Object.keys(refused)]),
      ...common.properties,
      ...(start && { [start[0]]: Type.Optional(start[1]) }),
    }),
    // Rows come in commits that may be minutes apart, and the time between them is no silence.
    idleMillis: 15 * 60_000,

    prepare(info, configDir) {
      const { options } = info;
      const absolute = (given: string) => {
        const path = standardPath(given);
        return hasScheme(path) || tildeProblem(path) ? path : resolve(configDir, path);
      };
      info.location &&= absolute(info.location);
      if (options.path) options.path = absolute(options.path);
      const faults = new OptionFaults(info, refused);
      faults.locate('path', "the table's folder", (location) => {
        const tilde = tildeProblem(location);
        if (tilde) throw new Error(tilde);
        if (/^s3:\/\/[^/]*--x-s3(?:\/|$)/.test(location)) {
          throw new Error(
            'a directory bucket (S3 Express) is not supported, since it cannot list by prefix or in order',
          );
        }
        if (!hasScheme(location) || /^s3:\/\/[^/@]+(?:\/|$)/.test(location)) return;
        throw new Error(`${info.platform} reads a local folder or s3://bucket/folder`);
      });
      const [name = ''] = start ?? [];
      if (options[name] === undefined) return faults.found;
      if (!/^(?:\d+|latest)$/.test(String(options[name]))) faults.add(name, 'must be a whole number from 0, or latest');
      if (options.startingOffsets === 'latest') faults.add(name, `give only one of ${name} and startingOffsets`);
      return faults.found;
    },

    async open({ location, options }, { finite, stopping, wake }) {
      const root = location!;
      const storage = isS3(root)
        ? (await import('./storage/s3.ts')).s3Storage(options, stopping)
        : (await import('./storage/local.ts')).localStorage;
      const from = start && options[start[0]];
      const table = await open(storage, root, from === undefined || from === 'latest' ? undefined : Number(from));
      const { TableSource } = await import('./source.ts');
      return new TableSource(table, storage, {
        location: root,
        latest: from === 'latest' || options.startingOffsets === 'latest',
        failOnDataLoss: options.failOnDataLoss,
        pollMillis: options.pollMillis ?? (isS3(root) ? 2000 : 200),
        finite,
        wake,
      });
    },
  };
}

export const delta = tablePlatform({
  start: ['startingVersion', Type.Unsafe({ type: ['integer', 'string'], description: 'A version, or latest' })],
  accepted: ['skipChangeCommits', 'ignoreDeletes', 'withEventTimeOrder', 'mergeSchema', 'schemaTrackingLocation'],
  refused: {
    startingTimestamp: { advice: 'use startingVersion' },
    versionAsOf: NO_PAST,
    timestampAsOf: NO_PAST,
    ignoreChanges: NO_REPEATS,
    readChangeFeed: NO_FEED,
    excludeRegex: NO_SKIPPING,
  },
  open: async (...given) => new (await import('./delta/table.ts')).DeltaTable(...given),
});

export const iceberg = tablePlatform({
  start: ['stream-from-timestamp', Type.Integer({ minimum: 0, description: 'Epoch milliseconds' })],
  accepted: [
    ...['streaming-skip-delete-snapshots', 'streaming-skip-overwrite-snapshots', 'split-size', 'lookback'],
    ...['streaming-max-files-per-micro-batch', 'streaming-max-rows-per-micro-batch', 'file-open-cost'],
    ...['vectorization-enabled', 'batch-size'],
  ],
  refused: {
    'snapshot-id': NO_PAST,
    'as-of-timestamp': NO_PAST,
    tag: NO_PAST,
    branch: { harmless: 'main', advice: 'only the main branch is read' },
    'start-snapshot-id': { advice: 'use stream-from-timestamp' },
    'end-snapshot-id': NO_PAST,
  },
  open: async (...given) => new (await import('./iceberg/table.ts')).IcebergTable(...given),
});

export const hudi = tablePlatform({
  accepted: [
    'hoodie.metadata.enable',
    'hoodie.enable.data.skipping',
    'hoodie.datasource.read.incr.fallback.fulltablescan.enable',
  ],
  refused: {
    'as.of.instant': NO_PAST,
    'hoodie.datasource.query.type': { harmless: 'incremental', advice: 'the snapshot is read, and then each commit' },
    'hoodie.datasource.query.incremental.format': { harmless: 'latest_state', advice: NO_FEED.advice },
    'hoodie.datasource.read.begin.instanttime': { advice: 'use startingOffsets' },
    'hoodie.datasource.streaming.startOffset': { harmless: 'earliest', advice: 'use startingOffsets' },
    'hoodie.datasource.read.end.instanttime': NO_PAST,
  },
  open: async (storage, root) => new (await import('./hudi/table.ts')).HudiTable(storage, root),
});
