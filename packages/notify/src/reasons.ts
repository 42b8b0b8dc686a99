// Why a call failed, in words that are safe to log, store and show.
import { unescape as unescapeUrl } from 'node:querystring';
import { escapeRegex, messageOf, printable } from '@logbuddy/base';
import { MASK, Masks } from './masks.ts';

const SECRET_KEYS = new Set(['url', 'smtp', 'baseUrl', 'headers', 'secret', 'routingKey', 'apiKey', 'botToken']);
const MAX_REASON = 300;

function secretsIn(value: unknown): string[] {
  if (typeof value !== 'string') return Object.values(value ?? {}).flatMap(secretsIn);
  if (!value.includes('://') || !URL.canParse(value)) return [value, ...value.split(' ').slice(1)];
  const { pathname, search, searchParams, username, password } = new URL(value);
  const parts = [pathname, search, username, password, ...pathname.split('/'), ...searchParams.values()];
  const basic = password && Buffer.from(unescapeUrl(`${username}:${password}`)).toString('base64');
  return [value, basic, ...parts, ...parts.map((part) => unescapeUrl(part))];
}

/**
 * A key in a webhook's `body` or in a command's arguments looks like any other text, so every long word counts as a
 * secret.
 */
function keysIn(template: unknown): string[] {
  const literal = JSON.stringify(template ?? '').replace(/\{\{[^{}]*\}\}|\\./g, ' ');
  return literal.match(/[\w+/=-]{16,}/g) ?? [];
}

function secretsOf(config: object): string[] {
  return Object.entries(config).flatMap(([key, value]) => {
    if (key === 'resolved') return secretsOf(value || {});
    if (key === 'body') return keysIn(value);
    if (key === 'command') return keysIn(value.slice(1));
    return SECRET_KEYS.has(key) ? secretsIn(value) : [];
  });
}

/** A service's or a library's words, as one short line with none of `config`'s secrets: error pages echo requests. */
export function safeReason(text: string, config: object): string {
  const secrets = secretsOf(config)
    .filter((secret) => secret.length > 3)
    .sort((a, b) => b.length - a.length);
  const masked = secrets.length > 0 ? text.replace(new RegExp(secrets.map(escapeRegex).join('|'), 'g'), MASK) : text;
  return printable(
    new Masks().apply(masked, new Set()).replace(/\s+/g, ' ').trim().slice(0, MAX_REASON).toWellFormed(),
  );
}

// Node's own messages for these name the host, which for some services is the secret.
const NETWORK_ERRORS: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'connection reset',
  ENOTFOUND: 'host not found',
  EAI_AGAIN: 'host name lookup failed',
  EHOSTUNREACH: 'host unreachable',
  ENETUNREACH: 'network unreachable',
  ETIMEDOUT: 'connection timed out',
  UND_ERR_CONNECT_TIMEOUT: 'connection timed out',
  ERR_TLS_CERT_ALTNAME_INVALID: 'the certificate is for another host',
};

/** Why a service could not be reached, safe to log. */
export function errorReason(error: unknown, config: object): string {
  const { code = '' } = error as { code?: string };
  const text = messageOf(error);
  const known = Object.keys(NETWORK_ERRORS).find((name) => name === code || text.includes(name));
  return known ? NETWORK_ERRORS[known]! : safeReason(text, config);
}
