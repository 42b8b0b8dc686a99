/** A set of row numbers, as a bit for each row in the stretches of 65,536 that have any. */
export class RowSet {
  size = 0;
  #stretches = new Map<number, Uint8Array>();

  add(row: number): void {
    const key = Math.floor(row / 65_536);
    if (!this.#stretches.has(key)) this.#stretches.set(key, new Uint8Array(8192));
    this.#stretches.get(key)![(row & 0xffff) >> 3]! |= 1 << (row & 7);
    this.size++;
  }

  has(row: number): boolean {
    const bits = this.#stretches.get(Math.floor(row / 65_536));
    return bits !== undefined && (bits[(row & 0xffff) >> 3]! & (1 << (row & 7))) !== 0;
  }
}
