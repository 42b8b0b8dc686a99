import { NO_FLOATS, NO_INTEGERS, withRoom } from './columns.ts';

/** At most one time for each small integer, earliest first. A binary heap, at 16 bytes a timer. */
export class Timers {
  earliest = Infinity;
  #size = 0;
  #times = NO_FLOATS;
  #ids = NO_INTEGERS;
  /** One more than each id's place in the heap; 0 where it has no timer. */
  #places = NO_INTEGERS;

  timeOf(id: number): number {
    const place = this.#places[id];
    return place ? this.#times[place - 1]! : Infinity;
  }

  /** Sets a timer, unless it is set earlier. A deadline that keeps moving later thus costs nothing until it rings. */
  lower(id: number, time: number): void {
    if (time >= this.timeOf(id)) return;
    this.#places = withRoom(this.#places, id);
    this.#times = withRoom(this.#times, this.#size);
    this.#ids = withRoom(this.#ids, this.#size);
    this.#sift((this.#places[id] || ++this.#size) - 1, id, time);
  }

  /** Removes the earliest timer, and returns its id. */
  take(): number {
    const id = this.#ids[0]!;
    this.clear(id);
    return id;
  }

  clear(id: number): void {
    const place = this.#places[id];
    if (!place) return;
    this.#places[id] = 0;
    const last = --this.#size;
    if (last === 0) this.earliest = Infinity;
    if (place - 1 < last) this.#sift(place - 1, this.#ids[last]!, this.#times[last]!);
  }

  #sift(from: number, id: number, time: number): void {
    const times = this.#times;
    let at = from;
    for (let parent = (at - 1) >> 1; at > 0 && times[parent]! > time; parent = (at - 1) >> 1) {
      this.#put(at, this.#ids[parent]!, times[parent]!);
      at = parent;
    }
    for (let child = 2 * at + 1; child < this.#size; child = 2 * at + 1) {
      if (child + 1 < this.#size && times[child + 1]! < times[child]!) child++;
      if (times[child]! >= time) break;
      this.#put(at, this.#ids[child]!, times[child]!);
      at = child;
    }
    this.#put(at, id, time);
    this.earliest = times[0]!;
  }

  #put(at: number, id: number, time: number): void {
    this.#times[at] = time;
    this.#ids[at] = id;
    this.#places[id] = at + 1;
  }
}
