import { crc32 } from 'node:zlib';
import { uuidCell } from '../cells.ts';
import { decoding, unsupported } from '../errors.ts';
import { RowSet } from '../row-set.ts';
import { locate, type Storage } from '../storage/storage.ts';

export interface DeletionVector {
  storageType: string;
  pathOrInlineDv: string;
  offset?: number | null;
  sizeInBytes: number;
  cardinality: number;
}

const Z85 = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#';
/** The bitmap's portable form, and the earlier one that has no keys and counts in big-endian. */
const [PORTABLE, NATIVE] = [1681511377, 1681511376];
const [WITH_RUNS, WITHOUT_RUNS] = [12347, 12346];

function fromZ85(text: string): Buffer {
  const bytes = Buffer.alloc(Math.ceil(text.length / 5) * 4);
  for (let at = 0; at < text.length; at += 5) {
    const word = [...text.slice(at, at + 5)].reduce((sum, digit) => 85 * sum + Z85.indexOf(digit), 0);
    bytes.writeUInt32BE(word, (at / 5) * 4);
  }
  return bytes;
}

/** Adds one 32-bit Roaring bitmap, whose rows count from `base`. Returns the offset after it. */
function addRoaring(bytes: Buffer, start: number, base: number, rows: RowSet): number {
  const hasRuns = bytes.readUInt16LE(start) === WITH_RUNS;
  if (!hasRuns && bytes.readUInt32LE(start) !== WITHOUT_RUNS) throw new Error('it is no Roaring bitmap');
  const count = hasRuns ? bytes.readUInt16LE(start + 2) + 1 : bytes.readUInt32LE(start + 4);
  const headers = start + 4 + (hasRuns ? Math.ceil(count / 8) : 4);
  let at = headers + 4 * count + (hasRuns && count < 4 ? 0 : 4 * count);
  const word = () => {
    at += 2;
    return bytes.readUInt16LE(at - 2);
  };
  for (let i = 0; i < count; i++) {
    const first = base + bytes.readUInt16LE(headers + 4 * i) * 65_536;
    const size = bytes.readUInt16LE(headers + 4 * i + 2) + 1;
    if (hasRuns && bytes[start + 4 + (i >> 3)]! & (1 << (i & 7))) {
      for (let runs = word(); runs > 0; runs--) {
        for (let row = first + word(), last = row + word(); row <= last; row++) rows.add(row);
      }
    } else if (size <= 4096) {
      for (let left = size; left > 0; left--) rows.add(first + word());
    } else {
      for (let row = 0; row < 65_536; row += 16) {
        for (let bits = word(); bits !== 0; bits &= bits - 1) rows.add(first + row + 31 - Math.clz32(bits & -bits));
      }
    }
  }
  return at;
}

function parse(bytes: Buffer, cardinality: number): RowSet {
  const rows = new RowSet();
  if (bytes.readUInt32LE(0) === PORTABLE) {
    for (let left = bytes.readUInt32LE(4), at = 12; left > 0; left--) {
      at = addRoaring(bytes, at + 4, bytes.readUInt32LE(at) * 2 ** 32, rows);
    }
  } else if (bytes.readUInt32BE(0) === NATIVE) {
    for (let key = 0, at = 8; key < bytes.readUInt32BE(4); key++) at = addRoaring(bytes, at + 4, key * 2 ** 32, rows);
  } else throw new Error('it is no deletion vector');
  if (rows.size !== cardinality) throw new Error(`it deletes ${rows.size} rows, and the log says ${cardinality}`);
  return rows;
}

/** The rows of the data file at `dataPath` that are deleted. */
export async function readDeletionVector(
  storage: Storage,
  root: string,
  dataPath: string,
  { storageType, pathOrInlineDv: text, offset, sizeInBytes: size, cardinality }: DeletionVector,
): Promise<RowSet> {
  const owner = `the deletion vector of ${dataPath}`;
  if (storageType === 'i') return decoding(owner, () => parse(fromZ85(text), cardinality));
  if (storageType !== 'u' && storageType !== 'p') throw unsupported(owner, `the storage type "${storageType}"`);
  const path = decoding(owner, () => {
    if (storageType === 'p') return locate(root, decodeURIComponent(text));
    const name = `deletion_vector_${uuidCell(fromZ85(text.slice(-20)))}.bin`;
    return [root, text.slice(0, -20), name].filter(Boolean).join('/');
  });
  const start = offset ?? 0;
  const framed = await storage.read(path, [start, start + 4 + size + 4]);
  return decoding(path, () => {
    const bytes = framed.subarray(4, -4);
    if (framed.readUInt32BE(0) !== size || framed.readUInt32BE(4 + size) !== crc32(bytes)) {
      throw new Error('it fails its checksum');
    }
    return parse(bytes, cardinality);
  });
}
