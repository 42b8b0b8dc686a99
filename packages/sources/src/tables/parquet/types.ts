import { timeText } from '@logbuddy/base';
import type { SchemaElement } from 'hyparquet';
import { parseFloat16 } from 'hyparquet/src/convert.js';
import {
  asBuffer,
  binaryCell,
  type Cell,
  dateCell,
  decimalCell,
  doubleCell,
  floatCell,
  integerCell,
  PER_SECOND,
  timeOfDayCell,
  timestampCell,
  uuidCell,
} from '../cells.ts';

/** How one Parquet type's stored values become cells. */
export interface ValueType {
  /** `text` is stored as its own UTF-8. A `scalar` is a number, a time or a boolean. */
  kind: 'text' | 'binary' | 'scalar' | 'other';
  // biome-ignore lint/suspicious/noExplicitAny: each type takes its own kind of stored value
  convert(stored: any): Cell;
}

const JULIAN_1970 = 2_440_588;
const scalar = (convert: ValueType['convert']): ValueType => ({ kind: 'scalar', convert });

/** Milliseconds since 1970, from nanoseconds of the day and a Julian day. */
export function int96Millis(bytes: Buffer, at: number): number {
  const nanos = bytes.readUInt32LE(at) + bytes.readInt32LE(at + 4) * 2 ** 32;
  return (bytes.readInt32LE(at + 8) - JULIAN_1970) * 86_400_000 + nanos / 1e6;
}

function int96Cell(bytes: Buffer): Cell {
  const nanos = bytes.readUInt32LE(0) + bytes.readInt32LE(4) * 2 ** 32;
  const seconds = Math.floor(nanos / 1e9);
  return `${timeText((bytes.readInt32LE(8) - JULIAN_1970) * 86_400 + seconds, nanos - seconds * 1e9)}Z`;
}

/** Undefined for a type that has no reading here. */
export function valueType(element: SchemaElement): ValueType | undefined {
  const { type, logical_type: logical, converted_type: converted } = element;
  // Older writers give only the converted type, whose name holds the unit: TIMESTAMP_MICROS.
  const [name, detail] = logical?.type ? [logical.type as string] : (converted?.split('_') ?? []);
  const perSecond = PER_SECOND[(logical && 'unit' in logical ? logical.unit : detail) as 'MILLIS'];
  if (type === 'INT96') return scalar(int96Cell);
  switch (name) {
    case 'STRING':
    case 'UTF8':
    case 'ENUM':
    case 'JSON':
      return { kind: 'text', convert: (bytes) => asBuffer(bytes).toString() };
    case 'DECIMAL': {
      const scale = logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0);
      return scalar((stored) => decimalCell(stored, scale));
    }
    case 'TIMESTAMP': {
      const utc = logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC;
      return scalar((ticks) => timestampCell(ticks, perSecond, utc));
    }
    case 'TIME':
      return scalar((ticks) => timeOfDayCell(ticks, perSecond));
    case 'DATE':
      return scalar(dateCell);
    case 'UUID':
      return { kind: 'other', convert: uuidCell };
    case 'FLOAT16':
      return scalar((bytes) => doubleCell(parseFloat16(bytes)!));
    case 'UINT':
    case 'INT':
    case 'INTEGER':
    case 'NULL':
    case undefined:
      break;
    default:
      return undefined;
  }
  const unsigned = name === 'UINT' || (logical?.type === 'INTEGER' && !logical.isSigned);
  if (type === 'INT64') return scalar(unsigned ? (value) => integerCell(BigInt.asUintN(64, value)) : integerCell);
  if (type === 'INT32' && unsigned) return scalar((value) => value >>> 0);
  if (type === 'FLOAT') return scalar(floatCell);
  if (type === 'DOUBLE') return scalar(doubleCell);
  if (type === 'INT32' || type === 'BOOLEAN') return scalar((value) => value);
  return { kind: 'binary', convert: binaryCell };
}
