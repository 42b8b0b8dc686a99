import { crc32 } from 'node:zlib';
import { dataViewOf } from '@logbuddy/base';
import type { CompressionCodec, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage, readDataPage } from 'hyparquet/src/datapage.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { asBuffer } from '../cells.ts';
import { compressors } from '../codecs.ts';
import { Runs } from './runs.ts';
import type { ValueType } from './types.ts';
import { Dictionary, Indexed, Int96s, Listed, Strings, type Values } from './values.ts';

type Header = ReturnType<typeof parquetHeader>;
type Stored = { header: Header; body: Uint8Array };

/** A page has a slot for each value, null or empty list. Outside lists and maps, that is one for each row. */
export interface Page {
  /** The chunk's numbers for its first slot, and for the one after its last. */
  first: number;
  end: number;
  definitions: Runs;
  repetitions: Runs;
  /** For each slot, its index in `values` or -1. Absent where every slot has a value. */
  places: Int32Array | undefined;
  values: Values;
}

/** The pages of one column chunk. Each is unpacked when it is first asked for, and kept until it is released. */
export class Pages {
  readonly slots: number = 0;
  readonly type: ValueType;
  readonly maxRepetition: number;
  #maxDefinition: number;
  #element: SchemaTree['element'];
  #codec: CompressionCodec;
  #pages: (Stored & { first: number; end: number; decoded?: Page })[] = [];
  #dictionary: (Stored & { decoded?: Dictionary }) | undefined;
  #current = 0;

  /** `path` leads from the schema's root to the leaf. */
  constructor(bytes: Uint8Array, path: SchemaTree[], codec: CompressionCodec, type: ValueType) {
    this.type = type;
    this.maxRepetition = getMaxRepetitionLevel(path.slice(1));
    this.#maxDefinition = getMaxDefinitionLevel(path);
    this.#element = path.at(-1)!.element;
    this.#codec = codec;
    const cursor = { view: dataViewOf(bytes), offset: 0 };
    while (cursor.offset < bytes.length - 1) {
      const header = parquetHeader(cursor);
      const body = bytes.subarray(cursor.offset, cursor.offset + header.compressed_page_size);
      if (body.length !== header.compressed_page_size) throw new RangeError('a page is cut short');
      cursor.offset += body.length;
      const size = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
      if (header.type === 'DICTIONARY_PAGE') this.#dictionary = { header, body };
      else if (size > 0) this.#pages.push({ header, body, first: this.slots, end: this.slots + size });
      this.slots += size;
    }
  }

  /** The page with this slot. */
  at(slot: number): Page {
    while (slot < this.#pages[this.#current]!.first) this.#current--;
    while (slot >= this.#pages[this.#current]!.end) this.#current++;
    const page = this.#pages[this.#current]!;
    page.decoded ??= this.#decode(page, page.first, page.end);
    return page.decoded;
  }

  release(slot: number): void {
    for (const page of this.#pages) if (page.end <= slot) page.decoded = undefined;
  }

  #decode(stored: Stored, first: number, end: number): Page {
    const { data_page_header: v1, data_page_header_v2: v2 } = stored.header;
    // The second version of a page leaves its levels uncompressed, and has their lengths in its header.
    let bytes = v2 ? stored.body : this.#unpack(stored);
    const levels = (max: number, encoding: string | undefined, length: number | undefined) => {
      if (max > 0 && encoding === 'BIT_PACKED') throw new Error('its levels are in the obsolete BIT_PACKED encoding');
      const start = max > 0 && v1 ? 4 : 0;
      const stop = start > 0 ? start + asBuffer(bytes).readUInt32LE() : (length ?? 0);
      const runs = new Runs(bytes.subarray(start, stop), 32 - Math.clz32(max), end - first);
      bytes = bytes.subarray(stop);
      return runs;
    };
    const defined = this.#maxDefinition;
    const repetitions = levels(this.maxRepetition, v1?.repetition_level_encoding, v2?.repetition_levels_byte_length);
    const definitions = levels(defined, v1?.definition_level_encoding, v2?.definition_levels_byte_length);
    let count = end - first;
    let places: Int32Array | undefined;
    if (definitions.only !== defined) {
      const hasValue = definitions.lookUp(new Uint8Array(defined + 1).fill(1, defined));
      places = new Int32Array(count);
      count = 0;
      for (let i = 0; i < places.length; i++) places[i] = hasValue[i] ? count++ : -1;
    }
    if (v2) bytes = this.#unpack(stored, stored.body.length - bytes.length, v2.is_compressed !== false);
    return { first, end, definitions, repetitions, places, values: this.#values(bytes, count, (v1 ?? v2)!.encoding) };
  }

  #unpack({ header, body }: Stored, from = 0, compressed = true): Uint8Array {
    if (header.crc !== undefined && crc32(body) !== header.crc >>> 0) throw new Error('a page fails its checksum');
    const size = header.uncompressed_page_size - from;
    if (!compressed || size === 0) return body.subarray(from);
    return decompressPage(body.subarray(from), size, this.#codec, compressors);
  }

  #values(bytes: Uint8Array, count: number, encoding: string): Values {
    const element = this.#element;
    if (count === 0) return new Listed([], this.type);
    if (encoding.endsWith('_DICTIONARY')) {
      const dictionary = this.#dictionary;
      if (!dictionary) throw new Error('a dictionary is missing');
      const size = dictionary.header.dictionary_page_header!.num_values;
      dictionary.decoded ??= new Dictionary(this.#values(this.#unpack(dictionary), size, 'PLAIN'));
      return new Indexed(new Runs(bytes.subarray(1), bytes[0]!, count), count, dictionary.decoded);
    }
    if (encoding === 'PLAIN' && element.type === 'BYTE_ARRAY') return new Strings(bytes, count, this.type);
    if (encoding === 'PLAIN' && element.type === 'INT96') return new Int96s(bytes, count, this.type);
    // With no path, the library looks for no levels before the values.
    const column = { type: element.type, element, schemaPath: [] };
    return new Listed(
      readDataPage(bytes, { num_values: count, encoding } as never, column as never).dataPage,
      this.type,
    );
  }
}
