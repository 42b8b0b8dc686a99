import { expect, onTestFinished } from 'vitest';
import { grpc, ingestService } from '../packages/protocol/src/grpc.ts';
import { emptyEpoch, encodeEntries } from '../packages/protocol/src/index.ts';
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

test('an epoch counts only when whole, and only from the newest reader', async ({ lab }) => {
  const { hook, client } = await rulesAlone(lab);
  const open = () => new Promise((done) => client.open({ dsName: 'app' }, (_, answer) => done(answer)));
  let reader = await open();
  expect(reader.positionsJson).toBe('');
  /** Sends an epoch on a stream of its own, and gives its answer or the stream's error. */
  const feed = ({ token, jobJson }, number, text, damage = (columns) => columns) => {
    const values = JSON.parse(jobJson).plan.fields.map((field) => (field === 'level' ? 'ERROR' : text));
    const { entries, ...epoch } = {
      ...emptyEpoch(Date.now()),
      source: 'app',
      token,
      number,
      positions: { part: text },
    };
    epoch.counts.read = 1;
    const call = client.feed();
    call.write({
      epochsJson: JSON.stringify([{ ...epoch, batches: 1, awaits: 'committed' }]),
      columns: damage([encodeEntries([{ time: Date.now(), values }])]),
    });
    return new Promise((done) =>
      call.on('error', done).on('data', ({ answersJson }) => {
        const [answer] = JSON.parse(answersJson);
        if (answer.committed || answer.failure) done(answer);
      }),
    ).finally(() => call.end());
  };

  expect(await feed(reader, 1, 'cut off', () => [])).toMatchObject({ code: grpc.status.INVALID_ARGUMENT });
  expect(await feed(reader, 1, 'garbled', ([batch]) => [batch.subarray(0, -3)])).toHaveProperty('failure');
  reader = await open();
  expect(await feed(reader, 1, 'one')).toMatchObject({ committed: 1 });

  const [stale, newest] = [await open(), await open()];
  expect(newest.positionsJson).toBe('{"part":"one"}');
  expect(await feed(stale, 1, 'stale')).toMatchObject({ failure: { isStale: true } });
  expect(await feed(newest, 1, 'two')).toMatchObject({ committed: 1 });
  await lab.settled(2);
  expect(hook.notifications.flatMap(logsOf)).toEqual(['one', 'two']);
  expect((await lab.status()).read).toBe(2);
});
