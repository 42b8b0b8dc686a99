/** The first index from `from` on where `test` fails, by binary search. The items that pass must all come first. */
export function countWhile<T>(list: ArrayLike<T>, test: (item: T) => boolean, from = 0): number {
  let low = from;
  let high = list.length;
  if (high === low || test(list[high - 1]!)) return high;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
