/** The length of the run at the start of `list` for which `test` holds. It is quickest where that is all of it. */
export function countWhile<T>(list: readonly T[], test: (item: T) => boolean): number {
  let low = 0;
  let high = list.length;
  if (high === 0 || test(list[high - 1]!)) return high;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function insert<T>(list: T[], place: number, item: T): T {
  if (place === list.length) list.push(item);
  else list.splice(place, 0, item);
  return item;
}
