import { unescape as unescapeUrl } from 'node:querystring';
import { escapeRegex, printable } from '@logbuddy/base';

const SECRET_KEYS = new Set(['url', 'smtp', 'baseUrl', 'headers', 'secret', 'routingKey', 'apiKey']);
const MAX_REASON = 300;

function secretsIn(value: unknown): string[] {
  if (typeof value !== 'string') return Object.values(value ?? {}).flatMap(secretsIn);
  if (!value.includes('://') || !URL.canParse(value)) return [value, ...value.split(' ').slice(1)];
  const { pathname, search, searchParams, username, password } = new URL(value);
  const parts = [pathname, search, username, password, ...pathname.split('/'), ...searchParams.values()];
  const basic = password && Buffer.from(unescapeUrl(`${username}:${password}`)).toString('base64');
  return [value, basic, ...parts, ...parts.map((part) => unescapeUrl(part))];
}

/** A service's or a library's words, as one short line with none of `config`'s secrets: error pages echo requests. */
export function safeReason(text: string, config: object): string {
  const secrets = Object.entries(config)
    .flatMap(([key, value]) => (SECRET_KEYS.has(key) ? secretsIn(value) : []))
    .filter((secret) => secret.length > 3)
    .sort((a, b) => b.length - a.length);
  const masked = secrets.length > 0 ? text.replace(new RegExp(secrets.map(escapeRegex).join('|'), 'g'), '***') : text;
  return printable(masked.replace(/\s+/g, ' ').trim().slice(0, MAX_REASON).toWellFormed());
}
