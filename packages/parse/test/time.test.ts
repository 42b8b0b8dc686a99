import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EPOCH_UNITS, readEpoch } from '../src/time/epoch.ts';
import { checkTimestampFormat, checkTimeZone, createTimeReader } from '../src/time/index.ts';

const NOW = Date.parse('2026-06-15T12:00:00Z');
const TEN = '2026-03-01T10:00:00.000Z';

function read(text, { previous, now = NOW, ...options } = {}) {
  const time = createTimeReader({ timeZone: 'UTC', ...options })(text, { now, previous: () => previous });
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

test.each([
  '2026-03-01T10:00:00Z',
  '2026-03-01t10:00:00z',
  '2026-03-01 10:00:00,000',
  '2026/03/01 10:00:00',
  '2026/3/1 10:00',
  '2026-03-01T10:00Z',
  '2026-03-01 10:00:00 AM',
  '2026-03-01T11:00:00.000999999+01:00',
  '2026-03-01T04:30:00-0530',
  '2026-03-01 11:00:00+01',
  '2026-03-01 10:00:00 UTC',
  '2026-03-01 11:00:00 +0100 CET m=+0.000114',
  '2026-03-01T11:00:00+01:00[Europe/Berlin]',
  ' 2026-03-01T10:00:00Z ',
  '20260301T100000Z',
  '20260301100000',
  'Sun, 01 Mar 2026 11:00:00 +0100',
  'Sun, 1 Mar 2026 11:00:00 +0100 (CET)',
  '1 Mar 26 05:00 EST',
  'Sun Mar  1 10:00:00 2026',
  'Sun Mar 01 11:00:00 CET 2026',
  'Mar  1 10:00:00',
  'Mar 01, 2026 10:00:00 AM',
  '01/Mar/2026:05:00:00 -0500',
  '01-Mar-2026 10:00:00.000',
  '01.03.2026 10:00:00',
  'So, 1. März 2026 10:00:00',
  '2026.03.01-10.00.00',
  '0301 10:00:00.000',
  '1772359200',
  '1772359200.000',
  '1.7723592e+09',
  '1772359200000',
  '1772359200000999',
  '1772359200000999999',
])('%s needs no pattern', (text) => expect(read(text)).toBe(TEN));

test.each([
  '',
  '-',
  '03/01/2026 10:00',
  '01.03.26 10:00:00',
  '10:00:00',
  '2026-02-30 10:00:00',
  '2026-13-01 10:00:00',
  '2026-03-01 25:00:00',
  '2026-03-01 10:00:00 XYZ',
  '2026-03-01 10:00:00 IST',
  '2026-03-01T10:00:00+25:00',
  '0.35',
  '1.2.3',
  '9'.repeat(30),
])('"%s" is not a time', (text) => expect(read(text)).toBeUndefined());

test.each([
  ['dd/MM/yyyy HH:mm', '01/03/2026 10:00', TEN],
  ['M/d/yy h:mm:ss a', '3/1/26 12:05:00 am', '2026-03-01T00:05:00.000Z'],
  ['M/d/yy h:mm:ss a', '3/1/26 1:05:00 PM', '2026-03-01T13:05:00.000Z'],
  ['yyMMdd HHmmss', '260301 100000', TEN],
  ['yyyyMMddHHmmssSSS', '20260301100000250', '2026-03-01T10:00:00.250Z'],
  ["EEEE, MMMM d, yyyy 'at' H 'o''clock'", "Sunday, March 1, 2026 at 10 o'clock", TEN],
  ['dd.MM.yyyy HH:mm[:ss[.SSS]] VV', '01.03.2026 19:00 Asia/Tokyo', TEN],
  ['dd.MM.yyyy HH:mm:ss.SSSXXX', '01.03.2026 11:00:00.5+01:00', '2026-03-01T10:00:00.500Z'],
  ['yyyy-DDD HH', '2026-060 10', TEN],
  ['MMdd HH:mm:ss.SSSSSS', '0301 10:00:00.000999', TEN],
  ['HH:mm:ss', '23:00:00', '2026-06-14T23:00:00.000Z'],
  ['dd/MM/yyyy', TEN, TEN],
  ['epoch_s', '1.5', '1970-01-01T00:00:01.500Z'],
  ['epoch_ms', '1772359200', '1970-01-21T12:19:19.200Z'],
  ['epoch_s', '1772359200000', TEN],
])('%s reads %s', (timestampFormat, text, expected) => expect(read(text, { timestampFormat })).toBe(expected));

test('a whole count reads as it does with a fraction of zero', () => {
  const units = fc.constantFrom(undefined, ...EPOCH_UNITS.values());
  fc.assert(
    fc.property(fc.stringMatching(/^\d{7,16}$/), units, (digits, shift) => {
      expect(readEpoch(digits, shift)).toBe(readEpoch(`${digits}.0`, shift));
    }),
    { numRuns: 1000 },
  );
});

test('a reader that remembers recent times reads each as a new one does', () => {
  const parts = [
    ['01/Mar/2026', '1/Mar/2026', '30/Feb/2026'],
    [':10:00:', ':10:01:'],
    ['01', '11', '02'],
    [' +0000', ' -0100', ''],
  ];
  const text = fc.tuple(...parts.map((some) => fc.constantFrom(...some))).map((pieces) => pieces.join(''));
  const options = { timestampFormat: 'd/MMM/yyyy:HH:mm:ss[ Z]', timeZone: 'Europe/Berlin' };
  const context = { now: 0, previous: () => undefined };
  fc.assert(
    fc.property(fc.array(text, { minLength: 20 }), (texts) => {
      const reader = createTimeReader(options);
      for (const one of texts) expect(reader(one, context)).toBe(createTimeReader(options)(one, context));
    }),
    { numRuns: 20 },
  );
});

test('with no year, the latest that is at most a day ahead', () => {
  expect(read('Jun 16 11:00:00')).toBe('2026-06-16T11:00:00.000Z');
  expect(read('Jun 16 13:00:00')).toBe('2025-06-16T13:00:00.000Z');
  expect(read('Feb 29 00:00:00')).toBe('2024-02-29T00:00:00.000Z');
  expect(read('Jan  1 00:00:00', { now: Date.parse('2026-12-31T01:00Z') })).toBe('2027-01-01T00:00:00.000Z');
});

test('daylight saving', () => {
  const berlin = (text, previous?) =>
    read(text, { timeZone: 'Europe/Berlin', previous: previous && Date.parse(previous) });
  expect(berlin('2025-03-30 02:30:00')).toBe('2025-03-30T01:30:00.000Z');
  expect(berlin('2025-10-26 02:30:00')).toBe('2025-10-26T00:30:00.000Z');
  expect(berlin('2025-10-26 02:01:00', '2025-10-26T00:59Z')).toBe('2025-10-26T01:01:00.000Z');
  expect(berlin('2025-10-26 02:59:00', '2025-10-26T01:01Z')).toBe('2025-10-26T00:59:00.000Z');
});

test("the source's zone settles an abbreviation with several meanings", () => {
  expect(read('2026-03-01 18:00:00 CST', { timeZone: 'Asia/Shanghai' })).toBe(TEN);
  expect(read('2026-03-01 04:00:00 CST')).toBe(TEN);
  expect(read('2026-03-01 15:30:00 IST', { timeZone: 'Asia/Kolkata' })).toBe(TEN);
});

test.each(['UTC', 'America/St_Johns', 'Australia/Lord_Howe', 'Pacific/Apia', 'Africa/Casablanca'])(
  'reads back what Intl prints in %s',
  (timeZone) => {
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
    const reader = createTimeReader({ timeZone });
    const check = (time) => expect(reader(format.format(time), { now: NOW, previous: () => time - 1000 })).toBe(time);
    fc.assert(fc.property(fc.integer({ min: 0, max: 4e9 }), (seconds) => void check(seconds * 1000)));
    for (let time = Date.parse('2011-01-01'); time < Date.parse('2012-01-02'); time += 59 * 60_000) check(time);
  },
);

test.each([
  ['%Y-%m-%d', /strftime/],
  ['YYYY-MM-DD', /day of the year/],
  ['yyyy-mm-dd', /no month/],
  ['yyyy-MM-dd hh:mm', /AM or PM/],
  ['yyyy-MM-ddTHH:mm', /"T" is not a pattern letter/],
  ["yyyy-MM-dd'T", /quote/],
  ['2006-01-02', /no day or hour/],
  ['epoch_millis', /epoch_ms/],
])('refuses the pattern %s', (pattern, reason) => expect(checkTimestampFormat(pattern)).toMatch(reason));

test('refuses an unknown zone', () => {
  expect(checkTimeZone('+05:30')).toBeUndefined();
  expect(() => createTimeReader({ timeZone: 'Mars/Olympus' })).toThrow(/not a time zone/);
});
