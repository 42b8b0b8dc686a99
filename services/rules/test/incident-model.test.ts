// Holds delivery to a plain model of incidents, which has no store, no queue and no crash.
import { fingerprint } from '@logbuddy/notify';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from '../../../tests/support/chance.mjs';
import { BUSY, fired, HOUR, MINUTE, pagerduty, Rig, SECOND, SENT, slack, webhook } from './delivery-rig.ts';

/** `slow` and `down` resolve, and `errors` does not. `down` inhibits the other two on its own host. */
const ALERTS = ['slow', 'errors', 'down'];

class Model {
  incidents = [];
  silenced = new Set();
  /** By endpoint, what it is to get: `key status`. */
  sent = { hook: [], second: [] };
  afterMillis = 150 * SECOND;

  open = () => this.incidents.filter(({ state }) => state !== 'resolved');

  isHeld({ alertName, host }) {
    const isDown = this.open().some((one) => one.alertName === 'down' && one.host === host);
    return this.silenced.has(host) || (alertName !== 'down' && isDown);
  }

  tell(incident, endpoints, status) {
    for (const endpoint of endpoints) {
      this.sent[endpoint].push(`${incident.key} ${status}`);
      incident.told.add(endpoint);
    }
  }

  send(incident, now) {
    incident.isMuted = false;
    incident.sentAt ??= now;
    this.tell(incident, incident.hasEscalated ? ['hook', 'second'] : ['hook'], 'firing');
  }

  end(incident) {
    incident.state = 'resolved';
    this.tell(incident, incident.told, 'resolved');
  }

  notify({ id, key, alertName, group, status }, now) {
    let incident = this.open().find((one) => one.key === key);
    for (const one of this.incidents) if (one.key === key) one.reopensAt = undefined;
    if (status === 'resolved') return incident && this.end(incident);
    if (!incident) {
      incident = { id, key, alertName, host: group.host, state: 'firing', count: 0, told: new Set() };
      this.incidents.push(incident);
    }
    Object.assign(incident, { count: incident.count + 1, firedAt: now, isMuted: true });
    if (!this.isHeld(incident)) this.send(incident, now);
  }

  tick(now) {
    for (const { id, key, alertName, host } of this.incidents.filter(({ reopensAt }) => reopensAt <= now))
      this.notify({ id: fingerprint(`reopened ${id}`), key, alertName, group: { host }, status: 'firing' }, now);
    for (const incident of this.open()) {
      const lasts = incident.alertName !== 'errors';
      if (!lasts && now - incident.firedAt >= HOUR) incident.state = 'resolved';
      if (incident.state === 'resolved' || this.isHeld(incident)) continue;
      if (lasts && incident.isMuted) this.send(incident, now);
      if (incident.state !== 'firing' || incident.hasEscalated || !(now - incident.sentAt >= this.afterMillis))
        continue;
      incident.hasEscalated = true;
      this.tell(incident, ['second'], 'firing');
    }
  }
}

function configOf({ afterMillis }, version) {
  const common = { headers: { version: `${version}` } };
  const endpoints = {
    hook: webhook(common),
    second: webhook(common),
    chat: slack(common),
    pager: pagerduty(common),
    grouped: pagerduty({ ...common, routingKey: 'g'.repeat(32), groupBy: 'group.host' }),
  };
  const alert = {
    groupBy: 'host',
    timeWindowMillis: '10s',
    alertEndpoints: ['hook', 'chat', 'pager', 'grouped'],
    escalate: [{ afterMillis, endpoints: 'second' }],
  };
  const inhibited = { ...alert, inhibitedBy: [{ alert: 'down', equal: 'host' }] };
  return [endpoints, { alerts: { slow: inhibited, errors: inhibited, down: alert } }];
}

const host = fc.constantFrom('x', 'y', 'z');
const action = fc.oneof(
  { weight: 8, arbitrary: fc.record({ change: fc.tuple(fc.constantFrom(...ALERTS), host) }) },
  { weight: 3, arbitrary: fc.record({ respond: fc.tuple(fc.constantFrom('acknowledge', 'resolve'), fc.nat()) }) },
  { weight: 2, arbitrary: fc.record({ toggleSilence: host }) },
  {
    weight: 2,
    arbitrary: fc.record({ restart: fc.constantFrom('crash', 'reload'), after: fc.constantFrom(150, 330) }),
  },
  fc.record({ outcome: fc.constantFrom(SENT, BUSY) }),
  fc.record({ minutes: fc.constantFrom(4, 4, 4, 58) }),
);

/** The status of the last firing or resolve of each key that an endpoint took. */
const beliefsOf = (messages) =>
  new Map(messages.filter((one) => !one.acknowledged).map(({ key, status }) => [key, status]));
const byKey = (lines) => lines.toSorted((a, b) => a.split(' ')[0].localeCompare(b.split(' ')[0]));

test('through crashes, reloads and outages, incidents and what is sent of them follow the model', async () => {
  const property = fc.asyncProperty(
    fc.array(action, { minLength: 20, maxLength: 50, size: 'max' }),
    async (actions) => {
      const model = new Model();
      const rig = await Rig.start(...configOf(model, 0));
      const firing = new Set();
      const silences = new Map();

      /** Each action has a minute, within which incidents reopen after 10 s, and escalate after 30 or 40 s. */
      async function pass(minutes, from) {
        for (let at = from; at < from + minutes * MINUTE; at += MINUTE)
          for (const seconds of [2, 10, 45, 60]) model.tick(at + seconds * SECOND);
        await rig.pass(from + minutes * MINUTE - Date.now());
      }

      async function change(alertName, host) {
        const key = `${alertName}/${host}`;
        const ends = firing.delete(key);
        if (!ends && alertName !== 'errors') firing.add(key);
        const type = alertName === 'errors' ? 'count' : 'metric';
        const notification = fired(host, { alertName, type, status: ends ? 'resolved' : 'firing' });
        model.notify(notification, Date.now());
        await rig.commit([notification]);
      }

      async function respond(type, index) {
        const incident = model.incidents[index % model.incidents.length];
        if (!incident) return;
        if (type === 'resolve' && incident.state !== 'resolved') {
          model.end(incident);
          if (incident.alertName !== 'errors') incident.reopensAt = Date.now() + 5 * MINUTE + 10 * SECOND;
        }
        if (type === 'acknowledge' && incident.state === 'firing') incident.state = 'acknowledged';
        await rig.respond(type, incident.id);
      }

      async function toggleSilence(host) {
        if (model.silenced.delete(host)) return rig.dispatcher.silences.remove(silences.get(host).id, Date.now());
        model.silenced.add(host);
        silences.set(host, await rig.silence({ group: { host }, endsAt: '2100-01-01T00:00:00Z' }));
      }

      try {
        for (const [i, action] of actions.entries()) {
          const from = Date.now();
          if (action.change) await change(...action.change);
          if (action.respond) await respond(...action.respond);
          if (action.toggleSilence) await toggleSilence(action.toggleSilence);
          if (action.outcome) rig.answer = () => action.outcome;
          if (action.restart) {
            model.afterMillis = action.after * SECOND;
            await rig[action.restart](...configOf(model, i));
          }
          await pass(action.minutes ?? 1, from);
          const standing = ({ id, state, count }) => ({ id, state, count });
          expect((await rig.incidents()).map(standing)).toEqual(model.incidents.map(standing));
        }
        rig.answer = () => SENT;
        await pass(15, Date.now());
        const lasting = model
          .open()
          .filter(({ alertName, state, told }) => alertName !== 'errors' && state === 'firing' && told.size);
        for (const { key } of lasting) expect(beliefsOf(rig.got('pager')).get(key)).toBe('firing');
        const openGroups = [...beliefsOf(rig.got('grouped')).values()].filter((status) => status === 'firing');
        expect(openGroups.length).toBeGreaterThanOrEqual(new Set(lasting.map(({ host }) => host)).size);

        for (const key of [...firing].sort().reverse()) await change(...key.split('/'));
        await pass(130, Date.now());
        expect([await rig.deliveries(), await rig.incidents({ state: 'open' })]).toEqual([[], []]);
        for (const [to, expected] of Object.entries(model.sent))
          expect(byKey(rig.got(to).map(({ key, status }) => `${key} ${status}`))).toEqual(byKey(expected));
        for (const to of ['pager', 'grouped']) expect([...beliefsOf(rig.got(to)).values()]).not.toContain('firing');
        for (const [key, status] of beliefsOf(rig.got('chat')))
          if (!key.startsWith('errors')) expect(status).toBe('resolved');
      } finally {
        await rig.close();
      }
    },
  );
  await fc.assert(property, { numRuns: cases(8) });
});
