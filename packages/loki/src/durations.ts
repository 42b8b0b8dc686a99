import { RuleFault } from '@logbuddy/rule-files';

const DAY = 86_400_000;
const MILLIS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY, w: 7 * DAY, y: 365 * DAY };
const PART = /(\d{1,12}(?:\.\d{1,9})?)(ms|[smhdwy])/g;

/** A duration as Prometheus writes it, such as `1h30m` or `1w`, in milliseconds. */
export function millisOf(text: string): number {
  if (text === '0') return 0;
  if (text === '' || text.replace(PART, '') !== '') throw new RuleFault(`"${text}" is not a duration such as 5m`);
  let total = 0;
  for (const [, amount, unit] of text.matchAll(PART)) total += Number(amount) * MILLIS[unit!]!;
  if (total > 10 * MILLIS.y!) throw new RuleFault(`"${text}" is over ten years`);
  return Math.round(total);
}
