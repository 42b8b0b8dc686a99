// A web log of any length and format that is quick to write: four minutes of rows, over and over with the clock moved on.
import fs from 'node:fs';
import { range } from '../../tests/support/lab.mjs';
import { webRows } from './web-log.mjs';

/** Row `i` is `i` milliseconds after this. */
export const START = Date.UTC(2026, 0, 1);
const MINUTE = 60_000;
const CHUNK = 10_000;

const made = new Map();

function rowsOf(seed, count) {
  if (!made.has(seed)) made.set(seed, { next: webRows(seed), rows: [] });
  const { next, rows } = made.get(seed);
  while (rows.length < count) rows.push(next(START + rows.length));
  return rows.slice(0, count);
}

export class Log {
  #rows;

  /** `change(row, i)` returns another row. Fewer `minutes` keep long lines from filling the memory. */
  constructor(lines, { seed, change = (row) => row, minutes = 4 }) {
    this.lines = lines;
    this.#rows = rowsOf(seed, Math.min(lines, minutes * MINUTE)).map(change);
  }

  /** Calls `visit(row, i)` for each line. A row's own `timestamp` is that of its first turn. */
  each(visit) {
    for (let i = 0; i < this.lines; i++) visit(this.#rows[i % this.#rows.length], i);
  }

  count(holds) {
    let count = 0;
    this.each((row, i) => {
      if (holds(row, i)) count++;
    });
    return count;
  }

  /** The rows in lists of `size`, each with its true time. */
  *batches(size) {
    for (let from = 0; from < this.lines; from += size) {
      yield range(Math.min(size, this.lines - from)).map((i) => ({
        ...this.#rows[(from + i) % this.#rows.length],
        timestamp: new Date(START + from + i).toISOString(),
      }));
    }
  }

  /** `lineOf` must write times as HH:MM:SS, and nothing else in that form. */
  write(file, { lineOf = (row) => JSON.stringify(row), header = '', encoding = 'utf8' } = {}) {
    const chunks = new Map();
    const fd = fs.openSync(file, 'w');
    fs.writeSync(fd, Buffer.from(header, encoding));
    for (let from = 0; from < this.lines; from += CHUNK) {
      const [first, count] = [from % this.#rows.length, Math.min(CHUNK, this.lines - from)];
      const key = `${first} ${count}`;
      if (!chunks.has(key)) chunks.set(key, chunkOf(this.#rows.slice(first, first + count).map(lineOf), encoding));
      const { bytes, clocks } = chunks.get(key);
      const minute = Buffer.from(new Date(START + from).toISOString().slice(11, 16), encoding);
      for (const at of clocks) for (let i = 0; i < minute.length; i++) bytes[at + i] = minute[i];
      fs.writeSync(fd, bytes);
    }
    fs.closeSync(fd);
    return Object.assign(this, { file, bytesALine: fs.statSync(file).size / this.lines });
  }
}

/** Some lines as bytes, and where each time of day in them begins. */
function chunkOf(lines, encoding) {
  const bytes = Buffer.from(`${lines.join('\n')}\n`, encoding);
  const [units, width] = encoding === 'utf16le' ? [encoding, 2] : ['latin1', 1];
  const clocks = Array.from(bytes.toString(units).matchAll(/:\d\d:\d\d(?!:)/g), ({ index }) => (index - 2) * width);
  return { bytes, clocks };
}
