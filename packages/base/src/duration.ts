const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1, us: 1e-3, µs: 1e-3, μs: 1e-3, ns: 1e-6 };
const NUMBER = String.raw`\d+(?:\.\d+)?`;
const BARE = new RegExp(`^${NUMBER}$`);
const TERM = new RegExp(`(${NUMBER}) ?(ms|[uµμn]s|[dhms]) ?`, 'y');
const ISO = new RegExp(`^P(${NUMBER}D)?(?:T((?:${NUMBER}[HMS])+))?$`, 'i');

/** What `parseDuration` takes, as a pattern for a JSON Schema, which has no flags. */
export const DURATION_PATTERN = `^\\s*(${NUMBER}|(${NUMBER} ?(${Object.keys(UNITS).join('|')}) ?)+|[Pp](?=\\S)(${NUMBER}[Dd])?([Tt](${NUMBER}[HMShms])+)?)\\s*$`;

/** Milliseconds in `1500`, `1.5s`, `1h30m` or `PT1H`; undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  if (BARE.test(text)) return Number(text);
  const iso = ISO.exec(text);
  const terms = iso ? `${iso[1] ?? ''}${iso[2] ?? ''}`.toLowerCase() : text;
  let millis = 0;
  TERM.lastIndex = 0;
  do {
    const term = TERM.exec(terms);
    if (!term) return undefined;
    millis += Number(term[1]) * UNITS[term[2] as keyof typeof UNITS];
  } while (TERM.lastIndex < terms.length);
  // Whole nanoseconds, so that 1.1s is 1100 and not 1100.0000000000002.
  return Number(millis.toFixed(6));
}

/** `90000` as `1m30s`. */
export function formatDuration(millis: number): string {
  let rest = Math.round(millis);
  let text = '';
  for (const unit of ['d', 'h', 'm', 's', 'ms'] as const) {
    const count = Math.floor(rest / UNITS[unit]);
    if (count > 0) text += `${count}${unit}`;
    rest -= count * UNITS[unit];
  }
  return text || '0s';
}
