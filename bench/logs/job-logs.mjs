// Made-up logs for the ready-made jobs. Each generator gives lines without end, and repeats for a seed.
import { seeded } from '../../tests/support/lab.mjs';

export const START_SECONDS = 1_709_287_200;

const pick = (next, items) => items[Math.floor(next() ** 2 * items.length)];

/** `perSecond(second)` is the rate. Lines are up to 3 s out of order. */
export function* requests(seed, perSecond) {
  const next = seeded(seed);
  const paths = ['/api/user', '/api/orders?page=2', '/report', '/static/app.js', '/login', '/search?q=shoes', '/'];
  yield '"remotehost","rfc931","authuser","date","request","status","bytes"';
  for (let second = 0; ; second++) {
    for (let left = perSecond(second); left > 0; left--) {
      const request = `${next() < 0.8 ? 'GET' : 'POST'} ${pick(next, paths)} HTTP/1.1`;
      const status = next() < 0.9 ? 200 : pick(next, [404, 500, 302]);
      const date = START_SECONDS + second + Math.floor(next() * 3);
      yield `"10.0.0.${Math.floor(next() * 250)}","-","apache",${date},"${request}",${status},${Math.floor(next() * 9000)}`;
    }
  }
}

/** Traces of 1 to 12 spans that overlap, written as they end. One in a hundred has lost its root. */
export function* spans(seed, perSecond) {
  const next = seeded(seed);
  const word = () =>
    Math.floor((1 + next()) * 2 ** 32)
      .toString(16)
      .slice(1);
  const time = (millis) => new Date(millis).toISOString().slice(0, 23).replace('T', ' ');
  const services = ['users', 'orders', 'stock', 'payments', 'search', 'mail'];
  for (let second = 0, count = 0; ; second++) {
    const batch = [];
    for (let i = 0; i < perSecond; i++) {
      const trace = word() + (count++).toString(16).padStart(8, '0');
      const start = (START_SECONDS + second) * 1000 + Math.floor(next() * 500);
      const tree = [
        { trace, service: 'gateway', caller: 'null', id: word(), start, end: start + 50 + Math.floor(next() * 450) },
      ];
      for (let more = Math.floor(next() * 12); more > 0; more--) {
        const parent = tree[Math.floor(next() * tree.length)];
        const [start, end] = [next() * 0.5, 0.5 + next() * 0.5].map((at) =>
          Math.floor(parent.start + at * (parent.end - parent.start)),
        );
        tree.push({ trace, service: pick(next, services), caller: parent.id, id: word(), start, end });
      }
      batch.push(...tree.slice(next() < 0.01 ? 1 : 0));
    }
    for (const { start, end, trace, service, caller, id } of batch.sort((a, b) => a.end - b.end)) {
      yield `${time(start)} ${time(end)} ${trace} ${service} ${caller}->${id}`;
    }
  }
}

/** Lines are up to 5 minutes out of order. */
export function* connections(seed, hosts, perSecond, start = START_SECONDS) {
  const next = seeded(seed);
  for (let i = 0; ; i++) {
    const host = () => hosts[Math.floor(next() * hosts.length)];
    yield `${start + Math.floor(i / perSecond) + Math.floor(next() * 300)} ${host()} ${host()}`;
  }
}

/** Distinct names of 5 to 11 letters. */
export function hostNames(count) {
  const next = seeded(count);
  const names = new Set();
  const letter = () => String.fromCharCode(97 + Math.floor(next() * 26));
  while (names.size < count)
    names.add(letter().toUpperCase() + Array.from({ length: 4 + Math.floor(next() * 7) }, letter).join(''));
  return [...names];
}

/** The next lines of a generator, as text. */
export function take(lines, count) {
  return Array.from({ length: count }, () => `${lines.next().value}\n`).join('');
}
