// A made-up web service's log of 220-byte lines, and three checks that 1.7% of them match.
import { seeded } from '../../tests/support/lab.mjs';

export const SELECTIVE = {
  any: [
    { level: 'ERROR' },
    { field: 'message', matches: 'connection (refused|reset)' },
    { field: 'durationMs', gt: 2000 },
  ],
};

export const SELECTIVE_QUERY = 'level:ERROR OR message:~"connection (refused|reset)" OR durationMs:>2000';

export const isSelected = ({ level, message, durationMs }) =>
  level === 'ERROR' || message.includes('connection') || durationMs > 2000;

/** Returns a function that makes the row for a time. */
export function webRows(seed) {
  const random = seeded(seed);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (...choices) => choices[below(choices.length)];
  const hex = () =>
    below(2 ** 32)
      .toString(16)
      .padStart(8, '0');
  return (time) => {
    const dice = random();
    const level = dice < 0.01 ? 'ERROR' : dice < 0.04 ? 'WARN' : dice < 0.2 ? 'DEBUG' : 'INFO';
    const area = pick('invoices', 'accounts', 'shipping', 'catalog', 'auth');
    const outcome = random() < 0.002 ? `failed: connection ${pick('refused', 'reset')}` : 'finished';
    return {
      timestamp: new Date(time).toISOString(),
      level,
      logger: `app.${area}`,
      source: `node-${below(40)}`,
      message: `${pick('GET', 'GET', 'POST', 'DELETE')} /v2/${area}/${below(1e5)} ${outcome}`,
      traceId: hex() + hex(),
      user: `c${below(1e5)}`,
      status: level === 'ERROR' ? 503 : 200,
      durationMs: random() < 0.005 ? 2001 + below(9000) : 1 + below(300),
    };
  };
}

export const asLogfmt = (row) =>
  Object.entries(row)
    .map(([key, value]) => `${key}=${`${value}`.includes(' ') ? JSON.stringify(value) : value}`)
    .join(' ');
