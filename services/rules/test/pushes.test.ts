import { MAPPED_FIELDS, withDefaults } from '@logbuddy/parse';
import { ingestService } from '@logbuddy/protocol/grpc';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { epochOfPushed, Pushes } from '../src/grpc/pushes.ts';
import { eachEntry, headOf } from '../src/grpc/requests.ts';
import { Refusal } from '../src/refusal.ts';

const { requestSerialize: encode, requestDeserialize: decode } = ingestService.ingest;

function entriesOf(...requests) {
  const entries = [];
  eachEntry(requests, (entry) => {
    const fields = new Map(entry.leaves());
    const names = [...fields.keys(), 'absent'].filter((name) => !name.includes('\ufffd'));
    expect(names.map((name) => entry.get(name))).toEqual(names.map((name) => fields.get(name)));
    entries.push([entry.plainText, fields]);
  });
  return entries;
}

test("an entry's own field comes before a custom one of that name, and none carries over to the next entry", () => {
  const job = {
    logFormat: withDefaults({ logType: 'JSON' }),
    plan: { fields: ['level', 'source', 'user', 'constructor'], checks: [{ not: { level: 'INFO' } }] },
  };
  const logEntries = [{ level: 'err', customFields: { level: 'info', source: 'web', user: 'u1' } }, { message: 'hi' }];
  expect(epochOfPushed([encode({ logEntries })], job, 0).entries.map(({ values }) => values)).toEqual([
    ['ERROR', 'web', 'u1', undefined],
    [undefined, undefined, undefined, undefined],
  ]);
});

test('an entry that matches no check is left out, but counts and moves the time', () => {
  const job = {
    logFormat: withDefaults({ logType: 'JSON' }),
    plan: { fields: ['level'], checks: [{ level: 'ERROR' }] },
  };
  const logEntries = [
    ['info', 2],
    ['error', 4],
    ['error', 3],
    ['info', 5],
  ].map(([level, second]) => ({ level, timestamp: new Date(1000 * second).toISOString() }));
  expect(epochOfPushed([encode({ logEntries })], job, 9000)).toMatchObject({
    entries: [{ time: 4000 }, { time: 3000 }],
    firstTime: 2000,
    newestTime: 5000,
    counts: { read: 4, parsed: 4 },
  });
});

test.each([
  { field: 'plainText', contains: ['whole'] },
  { field: 'timestamp', equals: '1970-01-01T00:00:01.000Z' },
  { field: 'word', equals: 'whole' },
  { field: 'n', gt: 1 },
])('the check %j finds an entry in the middle of a request', (check) => {
  const logFormat = withDefaults({ logType: 'JSON', extract: { plainText: ['the (?<word>\\w+)'] } });
  const logEntries = [
    {},
    { plainText: 'the whole line', timestamp: '1970-01-01T00:00:01Z', customFields: { m: '0', n: '2' } },
    {},
  ];
  const job = { logFormat, plan: { fields: [check.field], checks: [check] } };
  expect(epochOfPushed([encode({ logEntries })], job, 9000).entries).toMatchObject([{ time: 1000 }]);
});

const text = fc.oneof(fc.constant('x'.repeat(200)), fc.string({ unit: fc.constantFrom(...'ab \né€😀') }));
const entry = fc.record(
  {
    ...Object.fromEntries(['plainText', ...MAPPED_FIELDS].map((name) => [name, text])),
    customFields: fc.dictionary(fc.oneof(text, fc.constant('level')), text),
  },
  { requiredKeys: [] },
);
const request = fc.record({ dsName: text, logEntries: fc.array(entry) }).map(encode);
/** Field 15 as a number, as 8 and 4 bytes, and as text: what a newer client may send. */
const UNKNOWN = Buffer.from(`789601${'79'.padEnd(18, '0')}${'7d'.padEnd(10, '0')}7a0161`, 'hex');

test("requests are read as the loader's decoder reads them, alone or joined", () => {
  fc.assert(
    fc.property(request, request, (first, second) => {
      const joined = Buffer.concat([first, UNKNOWN, second]);
      const { dsName, logEntries } = decode(joined);
      const expected = logEntries.map((one) => [
        one.plainText || one.message,
        new Map([
          ...Object.entries(one.customFields),
          ...MAPPED_FIELDS.filter((name) => one[name]).map((name) => [name, one[name]]),
        ]),
      ]);
      expect(headOf(joined)).toEqual({ dsName, isOfEpoch: false, entries: logEntries.length });
      expect(entriesOf(joined)).toEqual(expected);
      expect(entriesOf(first, second)).toEqual(expected);
    }),
  );
});

test('a damaged request is read or refused, and one that is cut short is refused', () => {
  const whole = encode({ logEntries: [{ message: 'hello', customFields: { a: 'b' } }] });
  for (let end = 1; end < whole.length; end++) expect(() => headOf(whole.subarray(0, end))).toThrow(Refusal);
  fc.assert(
    fc.property(request, fc.nat(), fc.nat(255), (bytes, at, byte) => {
      bytes[at % bytes.length] = byte;
      try {
        entriesOf(bytes);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
  );
});

test.for([
  ['long', [{ plainText: 'x'.repeat(4 << 20) }]],
  ['empty', Array(60_000).fill({})],
])('%s entries are committed once they weigh enough', async ([, logEntries]) => {
  let commits = 0;
  const session = { commitPushed: async () => commits++ };
  const pushes = new Pushes(undefined);
  for (const expected of [0, 1, 1, 2]) {
    await pushes.add(session, encode({ logEntries }), logEntries.length);
    expect(commits).toBe(expected);
  }
});
