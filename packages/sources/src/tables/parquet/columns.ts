import type { SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { type Cell, type Cells, plainCells, type Rows } from '../cells.ts';
import type { Page, Pages } from './pages.ts';
import type { Values } from './values.ts';

/** A column with one plain value, or none, in each row. */
export function flatCells(pages: Pages): Cells {
  /** Calls `visit` with each page, and the stretch of `rows` that lies in it. */
  function eachPage(rows: Rows, visit: (page: Page, from: number, to: number) => void): void {
    for (let from = 0, to = 0; from < rows.length; from = to) {
      const page = pages.at(rows[from]!);
      // Where no row is left out, the first guess is right.
      to = Math.min(rows.length, from + page.end - rows[from]!);
      while (rows[to - 1]! >= page.end) to--;
      visit(page, from, to);
    }
  }

  function collect<T>(rows: Rows, get: (values: Values, place: number) => T): (T | null)[] {
    const found: (T | null)[] = [];
    eachPage(rows, (page, from, to) => {
      for (let i = from; i < to; i++) {
        const place = placeOf(page, rows[i]!);
        found.push(place < 0 ? null : get(page.values, place));
      }
    });
    return found;
  }

  const verdicts = new WeakMap<Page, Map<object, Uint8Array>>();
  return {
    take: (rows) => collect(rows, (values, place) => values.cell(place)),
    bytes: (rows) => collect(rows, (values, place) => values.bytes(place)),
    mark(rows, test, hits) {
      if (test.onlyText && pages.type.kind === 'scalar') return;
      eachPage(rows, (page, from, to) => {
        const known = verdicts.get(page) ?? new Map<object, Uint8Array>();
        const passing = known.get(test) ?? page.values.passing(test);
        verdicts.set(page, known.set(test, passing));
        const start = rows[from]! - page.first;
        if (!page.places && rows[to - 1]! - rows[from]! === to - 1 - from) {
          const own = passing.subarray(start, start + to - from);
          for (let i = own.indexOf(1); i >= 0; i = own[i + 1] ? i + 1 : own.indexOf(1, i + 1)) hits[from + i] = 1;
          return;
        }
        for (let i = from; i < to; i++) {
          const place = placeOf(page, rows[i]!);
          if (place >= 0) hits[i]! |= passing[place]!;
        }
      });
    },
    extremes(rows, sign) {
      const found: number[] = [];
      eachPage(rows, (page, from, to) => {
        let [best, bestRow] = [-1, -1];
        for (let i = from; i < to; i++) {
          const place = placeOf(page, rows[i]!);
          if (place < 0 || (best >= 0 && sign * page.values.compare(place, best) <= 0)) continue;
          best = place;
          bestRow = rows[i]!;
        }
        if (best >= 0) found.push(bestRow);
      });
      return found;
    },
    release: (row) => pages.release(row),
  };
}

function placeOf({ places, first }: Page, slot: number): number {
  return places ? places[slot - first]! : slot - first;
}

/** One leaf of a struct, list or map. */
class Leaf {
  #pages: Pages;
  /** The first slot of each row that has been reached so far. Absent where each row has one slot. */
  #starts: Int32Array | undefined;
  #known = 0;

  constructor(pages: Pages, size: number) {
    this.#pages = pages;
    if (pages.maxRepetition > 0) this.#starts = new Int32Array(size + 1);
  }

  /** What the leaf would hold if the group had only these rows. */
  gather(rows: Rows) {
    const [definitionLevels, repetitionLevels, cells] = [[] as number[], [] as number[], [] as Cell[]];
    for (const row of rows) {
      const [start, end] = [this.#startOf(row), this.#startOf(row + 1)];
      if (start >= end) throw new RangeError('a column has too few values');
      for (let slot = start; slot < end; slot++) {
        const page = this.#pages.at(slot);
        const place = placeOf(page, slot);
        definitionLevels.push(page.definitions.at(slot - page.first));
        repetitionLevels.push(page.repetitions.at(slot - page.first));
        if (place >= 0) cells.push(page.values.cell(place));
      }
    }
    return { skipped: 0, data: [cells], definitionLevels, repetitionLevels };
  }

  release(row: number): void {
    this.#pages.release(this.#starts ? this.#starts[Math.min(row, this.#known)]! : row);
  }

  #startOf(row: number): number {
    const [starts, pages] = [this.#starts, this.#pages];
    if (!starts) return row;
    for (let slot = starts[this.#known]! + 1; this.#known < row; ) {
      if (slot >= pages.slots) starts[++this.#known] = pages.slots;
      else {
        const { repetitions, first, end } = pages.at(slot);
        for (; slot < end && this.#known < row; slot++)
          if (repetitions.at(slot - first) === 0) starts[++this.#known] = slot;
      }
    }
    return starts[row]!;
  }
}

/** A struct, list or map, put together only for the rows that are asked for. `leaves` go by their dotted path. */
export function nestedCells(node: SchemaTree, leaves: Map<string, Pages>, size: number): Cells {
  const own = [...leaves].map(([path, pages]) => [path, new Leaf(pages, size)] as const);
  return {
    ...plainCells((rows) => {
      const gathered = new Map(own.map(([path, leaf]) => [path, leaf.gather(rows)]));
      return assembleColumn(node, gathered as never, DEFAULT_PARSERS, 0, rows.length);
    }),
    release(row) {
      for (const [, leaf] of own) leaf.release(row);
    },
  };
}
