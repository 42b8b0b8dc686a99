import { expect, onTestFinished } from 'vitest';
import { emptyEpoch } from '../packages/protocol/src/epoch.ts';
import { epochRequests, grpc, ingestService } from '../packages/protocol/src/grpc.ts';
import { errorsTo } from './support/errors.ts';
import { connect, stream } from './support/grpc.ts';
import { logsOf, range, test, until } from './support/index.ts';

async function rulesAlone(lab, count = 1, alert = {}) {
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook, count, alert));
  lab.start(['rules']);
  lab.start(['control-panel']);
  await until('the rule service', () => lab.status());
  const client = connect(lab);
  onTestFinished(() => client.close());
  return { hook, client };
}

test("a plain client's entries are committed before the answer, or promptly if its stream stays open", async ({
  lab,
}) => {
  const { hook, client } = await rulesAlone(lab, 1, { groupBy: ['user'] });
  const entry = (level, plainText) => ({
    level,
    plainText,
    timestamp: '2026-03-01 10:00:00',
    customFields: { user: 'u1' },
  });
  const requests = [[entry('INFO', 'a'), entry('err', 'b')], [], [entry('WARN', 'c')]].map((logEntries) => ({
    dsName: 'app',
    logEntries,
  }));
  expect(await stream(client, requests)).toEqual({ received: 3 });
  expect((await lab.status()).read).toBe(3);
  expect(await hook.received(1)).toMatchObject([{ group: { user: 'u1' }, timestamp: '2026-03-01T10:00:00.000Z' }]);

  client.ingest(() => {}).write({ dsName: 'app', logEntries: [{ level: 'ERROR', message: 'still open' }] });
  expect((await hook.received(2)).flatMap(logsOf)).toEqual(['b', 'still open']);
  expect(await stream(client, [{ dsName: 'nope' }])).toMatchObject({ code: grpc.status.NOT_FOUND });
});

test('a long plain stream is taken whole', async ({ lab }) => {
  const { client } = await rulesAlone(lab);
  const logEntries = range(100).map(() => ({ level: 'INFO', plainText: 'x'.repeat(500) }));
  expect(
    await stream(
      client,
      range(200).map(() => ({ dsName: 'app', logEntries })),
    ),
  ).toEqual({ received: 200 });
  expect((await lab.status()).read).toBe(20_000);
});

test('a request that cannot be read is refused, and does the source no harm', async ({ lab }) => {
  const { client } = await rulesAlone(lab);
  const { path, requestSerialize, responseDeserialize } = ingestService.ingest;
  const whole = requestSerialize({ dsName: 'app', logEntries: [{ message: 'hello' }] });
  // The entry is whole, and its message claims more bytes than it has.
  const overlong = Buffer.from(whole).fill(9, whole.length - 6, whole.length - 5);
  for (const bytes of [whole.subarray(0, -1), overlong]) {
    const error = await new Promise((done) =>
      client.makeClientStreamRequest(path, Buffer.from, responseDeserialize, done).end(bytes),
    );
    expect(error).toMatchObject({
      code: grpc.status.INVALID_ARGUMENT,
      details: expect.stringContaining('cannot be read'),
    });
  }
  expect(JSON.stringify(await lab.status())).not.toContain('cannot be read');
  await stream(client, [{ dsName: 'app', logEntries: [{ message: 'hello' }] }]);
  expect((await lab.status()).read).toBe(1);
});

test('an epoch counts once, only when closed, and only from the newest reader', async ({ lab }) => {
  const { hook, client } = await rulesAlone(lab);
  const open = () => new Promise((done) => client.open({ dsName: 'app' }, (_, answer) => done(answer)));
  const { token, epoch, jobJson, positionsJson } = await open();
  expect([epoch, positionsJson]).toEqual([0, '']);
  const requestsOf = (number, text, from = token) => {
    const values = JSON.parse(jobJson).plan.fields.map((field) => (field === 'level' ? 'ERROR' : text));
    const made = { ...emptyEpoch(Date.now()), entries: [{ time: Date.now(), values }], positions: { part: text } };
    made.counts.read = 1;
    return [...epochRequests({ dsName: 'app', token: from, number }, made)];
  };

  expect(await stream(client, requestsOf(1, 'cut off').slice(0, -1))).toMatchObject({
    code: grpc.status.INVALID_ARGUMENT,
  });
  const [batch, close] = requestsOf(1, 'garbled');
  const garbled = [{ ...batch, columns: batch.columns.subarray(0, -3) }, close];
  expect(await stream(client, garbled)).toMatchObject({ code: grpc.status.INVALID_ARGUMENT });
  for (const _ of range(2)) expect(await stream(client, requestsOf(1, 'one'))).toEqual({ received: 2 });
  expect(await stream(client, requestsOf(3, 'out of turn'))).toMatchObject({ code: grpc.status.ABORTED });

  const next = await open();
  expect(next).toMatchObject({ epoch: 1, positionsJson: '{"part":"one"}' });
  expect(await stream(client, requestsOf(2, 'stale'))).toMatchObject({ code: grpc.status.ABORTED });
  await stream(client, requestsOf(2, 'two', next.token));
  await lab.settled(2);
  expect(hook.notifications.flatMap(logsOf)).toEqual(['one', 'two']);
  expect((await lab.status()).read).toBe(2);
});
