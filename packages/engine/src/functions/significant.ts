/** Up to 1e22, each is exact. */
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** A number rounded to so many significant digits. It is many times as fast as `toPrecision`. */
export function significant(value: number, digits: number): number {
  const size = Math.abs(value);
  if (size < 1e-290) return 0;
  const shift = digits - 1 - Math.floor(Math.log10(size));
  const scale = POWERS[Math.abs(shift)] ?? 10 ** Math.abs(shift);
  return shift >= 0 ? Math.round(value * scale) / scale : Math.round(value / scale) * scale;
}
