import { expect, onTestFinished } from 'vitest';
import { startKafka } from '../support/brokers/kafka.mjs';
import { BLOWS, clusterChaos } from '../support/cluster-chaos.mjs';
import { findProgram, test } from '../support/index.ts';
import { findPostgres, startPostgres } from '../support/postgres.mjs';
import { NO_INCIDENT_FAULTS } from '../support/responder.mjs';

test.skipIf(!findPostgres() || !findProgram('kcat'))(
  'kills, freezes, new members and a restart of PostgreSQL leave the alerts that a replay gives',
  { timeout: 300_000 },
  async ({ lab }) => {
    const [postgres, kafka] = await Promise.all([startPostgres(), startKafka()]);
    onTestFinished(async () => {
      kafka.close();
      await postgres.close();
    });
    const outcome = await clusterChaos(lab, { postgres, kafka, seed: 1, blows: Object.keys(BLOWS) });
    expect([outcome.read, outcome.late]).toEqual([outcome.written, 0]);
    expect(outcome.replayed.length).toBeGreaterThan(100);
    expect(outcome.delivered).toEqual(outcome.replayed);
    expect(Math.min(outcome.acknowledged, outcome.escalated)).toBeGreaterThan(0);
    expect(outcome.incidentFaults).toEqual(NO_INCIDENT_FAULTS);
  },
);
