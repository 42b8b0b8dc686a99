// The filters of templates, such as `{{value | printf: "%.1f"}}`. Those on numbers print as Prometheus's do.

/** `toFixed`, but an exact half goes to the even digit, as in C and Go. */
function fixed(value: number, digits: number): string {
  const [, kept] = /^(.*[02468])\.?50{25}$/.exec(value.toFixed(digits + 26)) ?? [];
  return kept ?? value.toFixed(digits);
}

const exponential = (value: number, digits?: number) => value.toExponential(digits).replace(/(?<=e.)\d$/, '0$&');

/** `%g`: with no `digits`, as many as tell the number from every other. */
function general(value: number, digits?: number): string {
  const rounded = digits ? Number(value.toPrecision(digits)) : value;
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 10 ** (digits || 21)) ? exponential(rounded) : String(rounded);
}

export const PRINTF_VERB = /%([-+0]*)(\d{1,2})?(?:\.(\d{0,2}))?([vsqdfeg%])/g;

function printf(value: unknown, format: string): string {
  const number = numberOf(value);
  return format.replace(PRINTF_VERB, (_, flags: string, width = 0, precision: string | undefined, verb: string) => {
    if (verb === '%') return '%';
    const digits = precision === undefined ? undefined : Math.min(Number(precision), 50);
    let text = String(value).slice(0, verb === 's' ? digits : undefined);
    if (verb === 'q') text = JSON.stringify(text);
    else if (Number.isFinite(number) && verb !== 's' && (verb !== 'v' || typeof value === 'number')) {
      if (verb === 'f' || verb === 'd') text = fixed(number, verb === 'd' ? 0 : (digits ?? 6));
      else text = verb === 'e' ? exponential(number, digits ?? 6) : general(number, digits);
      if (flags.includes('+') && number >= 0) text = `+${text}`;
    }
    if (flags.includes('-')) return text.padEnd(width);
    const sign = /^[-+]?/.exec(text)![0];
    return flags.includes('0')
      ? sign + text.slice(sign.length).padStart(width - sign.length, '0')
      : text.padStart(width);
  });
}

function withPrefix(value: number, base: number, large: string[], small: string[] = []): string {
  let [scaled, prefix] = [value, ''];
  for (const next of large) if (Math.abs(scaled) >= base) [scaled, prefix] = [scaled / base, next];
  for (const next of small) if (scaled !== 0 && Math.abs(scaled) < 1) [scaled, prefix] = [scaled * base, next];
  return general(scaled, 4) + prefix;
}

function humanizeDuration(seconds: number): string {
  const whole = Math.floor(Math.abs(seconds));
  if (whole < 60) return `${withPrefix(seconds, 1000, [], [...'munpfazy'])}s`;
  const amounts = [whole / 86_400, (whole / 3600) % 24, (whole / 60) % 60, whole % 60].map(Math.floor);
  const parts = amounts.map((amount, i) => `${amount}${'dhms'[i]}`).slice(amounts.findIndex(Boolean));
  return (seconds < 0 ? '-' : '') + parts.join(' ');
}

function humanizeTimestamp(seconds: number): string {
  const date = new Date(Math.round(seconds * 1000));
  if (Number.isNaN(date.getTime())) return String(seconds);
  const time = date.toISOString().replace('T', ' ');
  return time.replace(/\.?0{0,3}Z$/, ' +0000 UTC');
}

const numberOf = (value: unknown) => (value === '' || typeof value === 'object' ? Number.NaN : Number(value));

type Filter = (value: unknown, argument: string) => unknown;

/** It leaves a value that is no number as it is. */
function ofNumber(format: (value: number) => string): Filter {
  return (value) => (Number.isFinite(numberOf(value)) ? format(numberOf(value)) : value);
}

function ofText(change: (text: string) => string): Filter {
  return (value) => (typeof value === 'string' ? change(value) : value);
}

export const TEMPLATE_FILTERS: Record<string, Filter> = {
  default: (value, fallback) => (value === undefined || value === '' ? fallback : value),
  printf: (value, format) => (value === undefined ? value : printf(value, format)),
  humanize: ofNumber((value) => withPrefix(value, 1000, [...'kMGTPEZY'], [...'munpfazy'])),
  humanize1024: ofNumber((value) => withPrefix(value, 1024, ['ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei', 'Zi', 'Yi'])),
  humanizeDuration: ofNumber(humanizeDuration),
  humanizePercentage: ofNumber((value) => `${general(value * 100, 4)}%`),
  humanizeTimestamp: ofNumber(humanizeTimestamp),
  upper: ofText((text) => text.toUpperCase()),
  lower: ofText((text) => text.toLowerCase()),
  title: ofText((text) => text.replace(/(?<![\p{L}\d_])\p{L}/gu, (letter) => letter.toUpperCase())),
  trim: ofText((text) => text.trim()),
};
