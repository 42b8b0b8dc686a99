// What every destination promises.
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  alertmanagerService,
  hasAlertmanager,
  httpServer,
  httpService,
  KEYS,
  smtpService,
  strings,
} from '../../../tests/support/destinations.ts';
import { DESTINATIONS, endpointFaults } from '../src/destinations/index.ts';
import { endpoint, message, sendTo } from './support.ts';

const start = (type) => ({ email: smtpService, alertmanager: alertmanagerService })[type]?.() ?? httpService(type);
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** An endpoint that answers as `trouble` says: "busy", "refuses" or "hangs". Its answers repeat the request. */
async function troubled(type, trouble) {
  if (type === 'email') {
    const service = await smtpService();
    service.refuse = vi.fn(() => ({ busy: 451, refuses: 550, hangs: null })[trouble]);
    return { config: service.config, reached: () => service.refuse.mock.calls.length };
  }
  const server = await httpServer(({ url, headers, body }) => [
    { busy: 503, refuses: 404, hangs: null }[trouble],
    {},
    `Cannot POST ${url}\n${headers['x-key']} ${body.routing_key} ${headers.authorization}`,
  ]);
  const config = { type, url: `${server.url}?sig=T0KEN-in-query`, headers: { 'X-Key': 'T0KEN-in-header' } };
  return {
    config: { ...config, ...KEYS[type] },
    reached: () => server.calls.length,
  };
}

// A program is no service, and has its own tests.
for (const type of Object.keys(DESTINATIONS).filter((type) => type !== 'exec')) {
  describe.skipIf(type === 'alertmanager' && !hasAlertmanager)(type, () => {
    test('delivers the alert, its group, labels, author, overview, links, lines and context', async () => {
      const service = await start(type);
      const { config } = endpoint(service.config);
      expect(endpointFaults(config)).toEqual([]);
      const more = {
        summary: 'Nearly full',
        group: { host: 'db-7' },
        labels: { runbook: 'https://wiki.test/disk', author: 'A Team' },
        context: [{ source: 'nginx', logs: ['nearby'] }],
        incidentUrl: 'http://logbuddy:8000/i1',
        aiOverview: 'Free some room',
        url: 'https://lb.test/n1',
      };
      expect(await sendTo(config, message(more, ['first é', 'second 😀']))).toMatchObject({ result: 'sent' });
      const text = strings(await service.received()).join('\n');
      for (const part of [
        'disk',
        'Nearly full',
        'db-7',
        'https://wiki.test/disk',
        'Free some room',
        'https://lb.test/n1',
        'A Team',
        'nearby',
        'http://logbuddy:8000/i1',
        'first é',
        'second 😀',
      ]) {
        expect(text).toContain(part);
      }
    });

    test('fits the largest notification, and keeps its newest line and its author', async () => {
      const service = await start(type);
      for (const unit of ['x', '😀', '&', '\0', '`', '\n', '漢', '://']) {
        const long = unit.repeat(8192 / unit.length);
        const pairs = Object.fromEntries(many(12, (i) => [`field.${i}`, long]));
        const rows = many(200, (i) => ({ group: { path: long.slice(0, 200) }, count: i }));
        const more = {
          key: unit,
          alertName: 'n'.repeat(300),
          summary: long,
          value: long,
          group: pairs,
          labels: { ...pairs, author: `A Team ${long}` },
          context: [{ source: 's', logs: many(10, () => long) }],
          url: 'https://lb.test/n1',
          incidentUrl: 'https://lb.test/i1',
          rows,
          aiOverview: long.slice(0, 1000),
        };
        expect(
          await sendTo(
            service.config,
            message(
              more,
              many(40, (i) => `line${i} ${long}`),
            ),
          ),
        ).toMatchObject({ result: 'sent' });
      }
      for (const received of await service.received())
        for (const part of ['line39', 'A Team']) expect(strings(received).join()).toContain(part);
    });

    test('names the author of each rule in a digest', async () => {
      const service = await start(type);
      const groups = ['A Team', 'B Team'].map((author) => ({ alertName: 'a', group: {}, count: 1, author }));
      await sendTo(service.config, message({ digest: { reason: 'storm', count: 2, resolved: 0, groups } }));
      expect(strings(await service.received()).join()).toMatch(/A Team.*B Team/s);
    });

    if ('text' in DESTINATIONS[type].schema.properties)
      test('sends its own text, with the author and the link', async () => {
        const service = await start(type);
        const config = { ...service.config, text: '*{{alertName}}* {{summary | truncate: 5}}\n```{{logs}}```' };
        const more = { summary: 'Nearly full', labels: { author: 'A Team' }, incidentUrl: 'https://lb.test/i1' };
        for (const line of ['a_line', '漢&'.repeat(20_000)])
          expect(await sendTo(config, message(more, [line]))).toMatchObject({ result: 'sent' });
        const [short, long] = (await service.received()).map((body) => strings(body).join('\n'));
        expect(short).toContain('*disk* Near…');
        expect(short).toContain('```a_line```');
        for (const text of [short, long]) expect(text).toMatch(/A Team.*lb.test\/i1/s);
      });

    test('takes any text, and none', async () => {
      const service = await start(type);
      const text = fc.oneof(
        fc.string({ unit: 'binary' }),
        fc.constantFrom('', ' ', '\ud83d', '__proto__', 'alertname'),
      );
      const status = fc.constantFrom('firing', 'resolved', 'report');
      const parts = fc.record({ summary: text, status, group: fc.dictionary(text, text, { maxKeys: 3 }) });
      await fc.assert(
        fc.asyncProperty(parts, fc.array(text, { maxLength: 3 }), async (more, logs) => {
          expect(await sendTo(service.config, message(more, logs))).toMatchObject({ result: 'sent' });
        }),
        { numRuns: type === 'email' ? 5 : 15 },
      );
    });

    test('is retried when it is down or busy, fails when refused, and no reason holds a secret', async () => {
      const down = await start(type);
      await down.close();
      expect(await sendTo(down.config)).toEqual({ result: 'retry', reason: 'connection refused' });
      const outcomes = [
        await sendTo((await troubled(type, 'busy')).config),
        await sendTo((await troubled(type, 'refuses')).config),
      ];
      expect(outcomes).toMatchObject([
        { result: 'retry', reason: expect.stringMatching(/503|451/) },
        { result: 'failed', reason: expect.stringMatching(/404|550/) },
      ]);
      expect(JSON.stringify(outcomes)).not.toMatch(/T0KEN|R0uTiNg|\\n/);
    });

    test('gives up on a hanging service when stopped, or after 15 s', async () => {
      const { config, reached } = await troubled(type, 'hangs');
      const stopper = new AbortController();
      const stopped = sendTo(config, message(), stopper.signal);
      await vi.waitUntil(reached, { interval: 5 });
      stopper.abort();
      expect(await stopped).toEqual({ result: 'retry', reason: 'stopped' });

      const timers = vi.spyOn(globalThis, 'setTimeout');
      const late = sendTo(config);
      await vi.waitUntil(() => reached() === 2, { interval: 5 });
      const [expire, , ...rest] = timers.mock.calls.find(([, millis]) => millis === 15_000);
      timers.mockRestore();
      expire(...rest);
      expect(await late).toEqual({ result: 'retry', reason: 'no answer within 15 s' });
    });
  });
}
