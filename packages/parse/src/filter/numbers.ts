/** With a larger bound, a number with a fraction that is written outside the range could be rounded into it. */
const EXACT = 1e12;

/** A regex source for plainly written numbers that lie outside [least, most]. It need not cover all of them. */
export function numbersOutside(least: number, most: number): string {
  const integers = [];
  if (least >= 1) integers.push(...below(String(Math.floor(Math.min(least, EXACT)))));
  if (most < 0) integers.push(String.raw`\d+`);
  else if (most < EXACT) integers.push(...above(String(Math.floor(most))));
  return integers.length === 0 ? '[]' : String.raw`(?:${integers.join('|')})(?:\.(?!999)\d+)?`;
}

/** Integers with as many digits as `digits` that first differ from it by a digit in `range`. */
function differing(digits: string, range: (digit: number) => [from: number, to: number]): string[] {
  return [...digits].flatMap((digit, place) => {
    const [from, to] = range(Number(digit));
    return from > to ? [] : [`${digits.slice(0, place)}[${from}-${to}]${'\\d'.repeat(digits.length - place - 1)}`];
  });
}

function below(digits: string): string[] {
  const shorter = digits.length > 1 ? [String.raw`\d{1,${digits.length - 1}}`] : [];
  return [...shorter, ...differing(digits, (digit) => [0, digit - 1])];
}

function above(digits: string): string[] {
  return [String.raw`[1-9]\d{${digits.length},}`, ...differing(digits, (digit) => [digit + 1, 9])];
}
