import { expect } from 'vitest';
import { chaos } from '../support/chaos.mjs';
import { test } from '../support/index.ts';
import { NO_INCIDENT_FAULTS } from '../support/responder.mjs';

test('kills, cuts, reloads and failing endpoints leave the alerts that a replay gives', { timeout: 240_000 }, async ({
  lab,
}) => {
  const { written, read, delivered, replayed, parseFailures, ...more } = await chaos(lab, {
    seed: 1,
    kills: 8,
    hangs: 1,
  });
  expect([read, parseFailures]).toEqual([written, 0]);
  expect(replayed.length).toBeGreaterThan(10);
  expect(delivered).toEqual(replayed);
  expect(Math.min(more.acknowledged, more.escalated)).toBeGreaterThan(0);
  expect(more.incidentFaults).toEqual(NO_INCIDENT_FAULTS);
});
