// Dead letters that are sent again, to a stand-in for each service and to a real Alertmanager (prometheus-alertmanager).
import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { DESTINATIONS } from '../../packages/notify/src/destinations/index.ts';
import { alertmanagerService, hasAlertmanager, httpServer, httpService, smtpService } from '../support/destinations.ts';
import { test, until } from '../support/index.ts';

const error = (host) => ({ timestamp: new Date().toISOString(), level: 'ERROR', host });

/** Stands before an HTTP service, and refuses every call while `gate.isShut`. */
async function behind(gate, service) {
  const { origin, pathname } = new URL(service.config.url);
  const door = await httpServer(async ({ url, method, headers, raw }) => {
    if (gate.isShut) return 403;
    const { host, connection, ...passed } = headers;
    const answer = await fetch(origin + url, { method, headers: passed, body: raw });
    return [answer.status, {}, await answer.text()];
  });
  return { ...service, config: { ...service.config, url: new URL(pathname, door.url).href } };
}

/** A program that appends its input to a file, and fails while the file `shut` is not empty. */
function program(lab) {
  const command = [
    'sh',
    '-c',
    '[ ! -s "$1" ] && cat >> "$2" && echo >> "$2"',
    'sh',
    lab.write('shut', 'yes'),
    lab.write('got', ''),
  ];
  const received = async () => readFileSync(lab.path('got'), 'utf8').split('\n').filter(Boolean);
  return { config: { type: 'exec', command, retryForMillis: 1 }, received };
}

test.skipIf(!hasAlertmanager)(
  'each destination ends up believing in what still fires, and in nothing else',
  async ({ lab }) => {
    const gate = { isShut: true };
    function shut(isShut) {
      gate.isShut = isShut;
      lab.write('shut', isShut ? 'yes' : '');
    }
    const services = {
      email: await smtpService(),
      alertmanager: await behind(gate, await alertmanagerService()),
      exec: program(lab),
    };
    services.email.refuse = () => (gate.isShut ? 550 : undefined);
    for (const type of Object.keys(DESTINATIONS)) services[type] ??= await behind(gate, await httpService(type));
    const names = Object.keys(services);
    const metric = { type: 'metric', timeWindowMillis: '5s', metric: { fn: 'count', gt: 0 }, groupBy: 'host' };
    await lab.configure({
      alerts: { a: { ...metric, requiredRules: [{ check: { level: 'ERROR' } }], alertEndpoints: names } },
      app: {
        endpoints: Object.fromEntries(names.map((name) => [name, services[name].config])),
        healthEndpoints: (await lab.hook()).url,
      },
      source: { maxOutOfOrderMillis: 0 },
    });
    await lab.up();
    const hosts = new Set(['lasting-host', 'passing-host']);
    const writer = setInterval(() => lab.log(...[...hosts].map(error)), 100);
    onTestFinished(() => clearInterval(writer));
    const total = async (route) => (await lab.api(`/api/v1/${route}`)).json.total;
    const deadLetters = (count) =>
      until(`${count} dead letters`, async () => (await total('deliveries?state=dead')) === count);
    const drained = () => until('an empty outbox', async () => (await total('deliveries?state=pending')) === 0);
    async function resolve(host) {
      hosts.delete(host);
      await until('a resolve', async () => (await total('incidents?state=open&alertName=a')) === hosts.size);
      await drained();
    }
    /** Returns what each service took meanwhile, as text. Alertmanager gives the alerts that it holds to be firing. */
    async function resend() {
      shut(false);
      const before = await Promise.all(names.map(async (name) => (await services[name].received()).length));
      await lab.api('/api/v1/deliveries/retry', { method: 'POST' });
      await drained();
      const since = async (name, i) => (await services[name].received()).slice(name === 'alertmanager' ? 0 : before[i]);
      return Object.fromEntries(
        await Promise.all(names.map(async (name, i) => [name, JSON.stringify(await since(name, i))])),
      );
    }

    await deadLetters(2 * names.length);
    shut(false);
    await resolve('passing-host');
    for (const [name, text] of Object.entries(await resend())) {
      expect(text, name).toContain('lasting-host');
      expect(text, name).not.toContain('passing-host');
    }

    shut(true);
    await resolve('lasting-host');
    await deadLetters(names.length);
    const { alertmanager, opsgenie, ...others } = await resend();
    expect(alertmanager).toBe('[]');
    expect(services.opsgenie.calls.at(-1).url).toContain('/close');
    for (const [name, text] of Object.entries(others)) expect(text, name).toMatch(/resolve/i);
    await deadLetters(0);
  },
);
