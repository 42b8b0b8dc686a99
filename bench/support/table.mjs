// Prints each row as soon as it is measured, with goals beside their figures.

/** A figure with its goal, if it has one. */
export const atMost = (most, value) => ({ most, value });

/** A title that ends with this has room for a goal. */
const WITH_GOAL = ' (goal)';

export class Table {
  #columns;
  #nameWidth;

  /** `columns` gives each title its decimals. */
  constructor(columns, names) {
    this.#columns = Object.entries(columns).map(([title, decimals]) => ({
      title,
      decimals,
      width: Math.max(title.length, title.endsWith(WITH_GOAL) ? 19 : 6),
    }));
    this.#nameWidth = Math.max(...names.map(({ length }) => length));
    this.#line('', Object.keys(columns));
  }

  #line(name, cells) {
    const padded = cells.map((cell, i) => cell.padStart(this.#columns[i].width));
    console.log([name.padEnd(this.#nameWidth), ...padded].join('  ').trimEnd());
  }

  /** Takes a figure, or undefined, for each column. Returns the goals that the row misses. */
  print(name, row) {
    const misses = [];
    const cells = this.#columns.map(({ title, decimals }, i) => {
      const { value, most } = typeof row[i] === 'object' ? row[i] : { value: row[i] };
      const text = value?.toFixed(decimals) ?? '';
      if (most === undefined) return text;
      if (Number(text) <= most) return `${text} (≤ ${most})`;
      misses.push(`${title.replace(WITH_GOAL, '')} is ${text}, and the goal is at most ${most}`);
      return `MISS ${text} (≤ ${most})`;
    });
    this.#line(name, cells);
    return misses;
  }
}
