import { type Cell, decimalCell, doubleCell, integerCell } from '../cells.ts';
import { decoding, TableError, unsupported } from '../errors.ts';
import type { Field } from '../parquet/schema.ts';
import type { FileAction, State } from './log.ts';

/** The reader features that LogBuddy supports. A variant column is still refused where the schema has one. */
const FEATURES = [
  'columnMapping',
  'deletionVectors',
  'timestampNtz',
  'typeWidening',
  'typeWidening-preview',
  'v2Checkpoint',
  'vacuumProtocolCheck',
  'variantType',
  'variantType-preview',
];

type Type = string | { fields?: Member[]; elementType?: Type; keyType?: Type; valueType?: Type };
type Member = { name: string; type: Type; metadata?: Record<string, string | number> };

export function undescribed(root: string): TableError {
  return new TableError(`the log of ${root} does not say what the table is`);
}

/** Gives the fields of each of the table's files. Throws where the table needs a feature that is not here. */
export function schemaOf({ metaData, protocol }: State, root: string): (file: FileAction) => Field[] {
  if (!metaData || !protocol) throw undescribed(root);
  const { minReaderVersion, readerFeatures } = protocol;
  if (minReaderVersion > 3) throw unsupported(root, `Delta reader version ${minReaderVersion}`);
  const unknown = readerFeatures?.filter((feature) => !FEATURES.includes(feature)) ?? [];
  if (unknown.length > 0) throw unsupported(root, `the Delta feature ${unknown.join(' and ')}`);
  const provider = metaData.format?.provider ?? 'parquet';
  if (provider.toLowerCase() !== 'parquet') throw unsupported(root, `${provider} data files`);
  const mapped = minReaderVersion === 2 || readerFeatures?.includes('columnMapping');
  const mode = (mapped && metaData.configuration?.['delta.columnMapping.mode']?.toLowerCase()) || 'none';
  if (!['none', 'name', 'id'].includes(mode)) throw unsupported(root, `the column mapping mode ${mode}`);

  function fieldOf({ name, type, metadata }: Member): Field {
    if (type === 'variant') throw unsupported(root, `the variant type for the column ${name}`);
    const stored = mode === 'none' ? name : String(metadata?.['delta.columnMapping.physicalName'] ?? name);
    const id = mode === 'id' ? (metadata?.['delta.columnMapping.id'] as number | undefined) : undefined;
    if (typeof type === 'string') return { name, id, storedAs: [stored] };
    const inner = [type.elementType, type.keyType, type.valueType].flatMap((type) => (type ? { name, type } : []));
    return { name, id, storedAs: [stored], children: (type.fields ?? inner).map(fieldOf) };
  }

  const members: Member[] = decoding(`the schema of ${root}`, () => JSON.parse(metaData.schemaString).fields);
  const fields = members.map(fieldOf);
  const partitions = new Set(metaData.partitionColumns?.map((name) => name.toLowerCase()));
  return ({ path, partitionValues = {} }) =>
    fields.map((field, i) => {
      if (!partitions.has(field.name.toLowerCase())) return field;
      const stored = field.storedAs[0]!.toLowerCase();
      const text = Object.entries(partitionValues).find(([name]) => name.toLowerCase() === stored)?.[1];
      const constant = decoding(`the partition of ${path}`, () =>
        text ? partitionCell(text, members[i]!.type) : null,
      );
      return { ...field, constant };
    });
}

function partitionCell(text: string, type: Type): Cell {
  if (/^(?:byte|short|integer|long)$/.test(String(type))) return integerCell(BigInt(text));
  if (type === 'float' || type === 'double') return doubleCell(Number(text));
  if (type === 'boolean') return text === 'true';
  // With no offset it is in the writer's zone, which `logFormat.timeZone` names.
  if (type === 'timestamp' || type === 'timestamp_ntz') return text.replace(' ', 'T');
  if (!String(type).startsWith('decimal')) return text;
  const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  return whole ? decimalCell(BigInt(whole + fraction), fraction.length) : Number(text);
}
