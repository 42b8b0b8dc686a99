import assert from 'node:assert/strict';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { call } from '../../tests/support/lab.mjs';
import { untilRunning, upOn } from '../support/feeding.mjs';
import { cpuSecondsOf, median } from '../support/measure.mjs';

const rowOf = (pauseMillis) => async (bench, lab) => {
  const { pid } = (await upOn(lab, { pathInfo: { platform: 'HTTP' } })).child;
  await untilRunning(lab);
  const seconds = bench.quick ? 1 : 5;
  const options = { method: 'POST', body: '{"level":"INFO"}', agent: new http.Agent({ keepAlive: true }) };
  const [before, began, delays] = [cpuSecondsOf(pid), performance.now(), []];
  while (performance.now() - began < seconds * 1000) {
    const sent = performance.now();
    const { status, text } = await call(lab.ports.ingest, '/ingest/app', options);
    delays.push(performance.now() - sent);
    assert.equal(status, 204, text);
    if (pauseMillis > 0) await sleep(pauseMillis);
  }
  return [pauseMillis, median(delays), (100 * (cpuSecondsOf(pid) - before)) / seconds];
};

export default {
  about: 'one sender posts one line at a time over HTTP, and waits for its commit',
  columns: { 'pause, ms': 0, 'median answer, ms': 1, '% of a core': 0 },
  workloads: { paused: rowOf(100), 'back-to-back': rowOf(0) },
};
