import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { call, range, until } from '../../../tests/support/lab.mjs';
import { GroupCommit } from '../src/network/http/group-commit.ts';
import { batchesOfLogs } from '../src/network/http/logs.ts';
import { openHttp } from '../src/network/http/receiver.ts';
import { findValues } from '../src/network/http/values.ts';
import { driven, serve } from './support/network.ts';

const recordsOf = (body, isJson = false) =>
  batchesOfLogs(Buffer.from(body), isJson, {}).flatMap(({ bytes, records }) =>
    records
      ? records.ends.map((end, i) => bytes.toString('utf8', (records.ends[i - 1] ?? -1) + 1, end))
      : bytes.toString().split('\n'),
  );

describe('a body', () => {
  test.each([
    ['\ufeff [ {"id": 12345678901234567890} ,"a\\nb", "c"]\n', ['{"id": 12345678901234567890}', 'a\nb', 'c']],
    ['[]', []],
    ['{\n "a": "}"\n}\n{\n}', ['{\n "a": "}"\n}', '{\n}']],
    ['{ "a":\n 1 }\n{"b": 2}', ['{ "a":\n 1 }', '{"b": 2}']],
    ['{"a":"cut\n{"a":"cut\n"}', ['{"a":"cut', '{"a":"cut', '"}']],
    ['{\n"a":1}\nERROR disk full\n', ['{', '"a":1}', 'ERROR disk full', '']],
    ['{"a":1,\n{"a":2}', ['{"a":1,', '{"a":2}']],
    ['[2026-03-01 10:00:00] ERROR a\n[x] b', ['[2026-03-01 10:00:00] ERROR a', '[x] b']],
    ['["worker"] started', ['["worker"] started']],
    ['{"a":1}\n{"a":2}', ['{"a":1}', '{"a":2}']],
  ])('%j', (body, records) => expect(recordsOf(body)).toEqual(records));

  test('that is an array gives its elements', () => {
    const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue()));
    fc.assert(
      fc.property(objects, fc.nat(2), (values, indent) => {
        const text = JSON.stringify(values, null, indent);
        expect(recordsOf(text).map((record) => JSON.parse(record))).toEqual(JSON.parse(text));
      }),
    );
  });

  test('that is an array is split by its braces as by every byte', () => {
    const text = fc.string({
      unit: fc.constantFrom('},{', '},{"a', '},"a":', '}}', '{', '[', ']', '"', '\\', 'a', ','),
    });
    const key = fc.oneof(fc.constantFrom('a', '@t', ''), text);
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, fc.nat(), text, tie('object'), fc.array(tie('value'), { maxLength: 2 })),
      object: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    }));
    const elements = fc.array(fc.oneof({ arbitrary: object, weight: 5 }, text));
    fc.assert(
      fc.property(elements, fc.constantFrom(',', ', ', ',\n'), (values, comma) => {
        const texts = values.map((value) => JSON.stringify(value));
        const body = Buffer.from(`[${texts.join(comma)}]`);
        expect(findValues(body, 1, true)).toEqual(findValues(body, 1, true, true));
        expect(recordsOf(body)).toEqual(values.map((value, i) => (typeof value === 'string' ? value : texts[i])));
      }),
      { numRuns: 2000 },
    );
  });

  test('says whether its records are one line each', () => {
    const says = (body) => batchesOfLogs(Buffer.from(body), true, {})[0].records.oneLineEach;
    expect(['[\n{"a":"\\n"},\n{"a":1}\n]', '[{"a":\n1}]', '["a\\nb"]'].map(says)).toEqual([true, false, false]);
  });

  test('has room for a string that grows as it is read', () => {
    const body = Buffer.from(`["\\t${'\xff'.repeat(9)}",{"a":1}]`, 'latin1');
    expect(recordsOf(body)).toEqual([`\t${'\ufffd'.repeat(9)}`, '{"a":1}']);
  });

  test.each(['[{"a":1}', '[{"a":1} {}]', '[{"a":"]', '[{}]x', '["\\x"]'])(
    '%s is refused where it is said to be JSON',
    (body) => {
      expect(() => recordsOf(body, true)).toThrow(/JSON array/);
    },
  );
});

test('a round waits for the senders that were answered together, and not for one that has left', () => {
  let now = 0;
  const groupCommit = new GroupCommit(() => now);
  const each = (count, action) => range(count).map(() => groupCommit[action]());
  const commit = (count) => {
    groupCommit.cutShort();
    each(count, 'answered');
  };
  each(3, 'arrived');
  commit(3);
  each(2, 'arrived');
  expect(groupCommit.millisLeft).toBe(15);
  each(1, 'arrived');
  expect(groupCommit.millisLeft).toBe(0);
  commit(3);
  each(1, 'arrived');
  now += 15;
  expect(groupCommit.millisLeft).toBe(0);
  commit(1);
  each(1, 'arrived');
  expect(groupCommit.millisLeft).toBe(0);
  each(99, 'arrived');
  commit(100);
  for (const _ of range(5)) {
    groupCommit.arrived();
    now += 10;
  }
  expect(groupCommit.millisLeft).toBe(0);
});

describe('a request', () => {
  async function begin(answerMillis) {
    const source = openHttp({ wake: vi.fn() }, answerMillis);
    const served = await serve(() => source);
    const post = (body, headers, more) => call(served.port, '/', { method: 'POST', body, headers, ...more });
    return { source, served, post, ...(await driven(source)) };
  }
  const GZIP = { 'content-encoding': 'gzip' };

  test('is answered only after the commit', async () => {
    const { post, driver, received } = await begin();
    driver.commitsEachStep = false;
    const answered = vi.fn();
    const answer = post(gzipSync('a\nb'), GZIP).finally(answered);
    expect(await received(2)).toEqual(['a', 'b']);
    await post('');
    expect(answered).not.toHaveBeenCalled();
    driver.commit();
    expect(await answer).toMatchObject({ status: 200 });
  });

  test('stays whole while it waits beside others, whatever its size and form', async () => {
    const { source, post, driver, received } = await begin();
    const sent = [];
    for (const _ of range(2)) {
      const answers = [];
      for (const [i, count] of [1, 9000, 30_000, 2, 9000, 30_000, 9000].entries()) {
        const texts = range(count).map((n) => `{"n":"${sent.length + n}`.padEnd(98, 'x').concat('"}'));
        const { lag } = await source.poll();
        answers.push(post(i % 2 ? `[${texts.join(', ')}]` : texts.join('\n')));
        await until('its body', async () => (await source.poll()).lag > lag);
        for (const text of texts) sent.push(text);
      }
      await received(sent.length);
      await Promise.all(answers);
    }
    expect(driver.lines.findIndex((line, i) => line !== sent[i])).toBe(-1);
  });

  test('is refused by its cause', async () => {
    const { post, driver } = await begin();
    const large = Buffer.alloc((16 << 20) + 1, 'x');
    const kept = { connection: 'keep-alive' };
    for (const [body, headers, status] of [
      [large, kept, 413],
      [large, { ...kept, 'transfer-encoding': 'chunked' }, 413],
      [gzipSync(large), GZIP, 413],
      [gzipSync('a\n').subarray(0, 15), GZIP, 400],
      [gzipSync('a\n'), {}, 400],
      ['a\n', { 'content-encoding': 'br' }, 415],
      ['a\n', { 'content-type': 'text/plain; charset=klingon' }, 415],
    ]) {
      expect(await post(body, headers)).toMatchObject({ status });
    }
    await driver.drain();
    expect(driver.lines).toEqual([]);
  });

  test('gets 429 while its peer has filled the source, and another peer does not', async () => {
    const { source, served, post, received } = await begin();
    const first = post(Buffer.alloc(16 << 20, 'x'));
    await until('a full inbox', () => !source.admits('127.0.0.1'));
    expect(await post('refused')).toMatchObject({ status: 429 });
    const { lag } = await source.poll();
    const other = post('quiet', {}, { localAddress: '127.0.0.2' });
    await until('its body', async () => served.posts > 0 && (await source.poll()).lag > lag);
    expect((await received(2))[1]).toBe('quiet');
    expect(await Promise.all([first, other])).toMatchObject([{ status: 200 }, { status: 200 }]);
  });

  test('that stalls makes way for others', async () => {
    const { served, post, received } = await begin();
    const statuses = [];
    for (const _ of range(5)) {
      request({ host: '127.0.0.1', port: served.port, method: 'POST' }, ({ statusCode }) => statuses.push(statusCode))
        .on('error', () => {})
        .write(Buffer.alloc(15 << 20));
    }
    await until('an eviction', () => statuses.length > 0);
    expect(statuses).toEqual([429]);
    const answer = post('small');
    expect(await received(1)).toEqual(['small']);
    expect(await answer).toMatchObject({ status: 200 });
  });

  test('that is sent again after a 503 counts once, whether or not the reader had seen it', async () => {
    const { post, driver, received } = await begin(300);
    expect(await post('unseen')).toMatchObject({ status: 503 });
    driver.commitsEachStep = false;
    const seen = post('seen');
    await received(1);
    expect(await seen).toMatchObject({ status: 503 });
    driver.commitsEachStep = true;
    for (const body of ['seen', 'unseen', 'seen']) {
      await until('a success', async () => {
        const answered = vi.fn();
        const answer = post(body).finally(answered);
        await until('an answer', () => driver.drain().then(() => answered.mock.calls.length > 0));
        return (await answer).status === 200;
      });
    }
    expect(driver.lines).toEqual(['seen', 'unseen', 'seen']);
  });
});
