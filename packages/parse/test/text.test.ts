// Times and levels as programs write them in free text.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endOfIsoStart, findTime } from '../src/time/find.ts';
import { read, TEN } from './support.ts';

const one = (line, more = {}) => read({ logType: 'TEXT', ...more }, line)[0];

test.each([
  ['Redis', '15705:M 01 Mar 2026 10:00:00.000 * Ready'],
  ['Redis 2', '[4018] 1 Mar 10:00:00.000 * Ready'],
  ['Apache', '[Sun Mar 01 10:00:00.000123 2026] [core:error] [pid 1] no'],
  ['an access log', '203.0.113.9 - - [01/Mar/2026:05:00:00 -0500] "GET / HTTP/1.1" 200 1'],
  ['Django', '[01/Mar/2026 10:00:00] "GET / HTTP/1.1" 200 1'],
  ['PHP', '[01-Mar-2026 11:00:00 Europe/Berlin] PHP Warning: x'],
  ['Tomcat', '01-Mar-2026 10:00:00.000 INFO [main] up'],
  ['java.util.logging', 'Mar 01, 2026 10:00:00 AM com.shop.Main run'],
  ['Ruby', 'I, [2026-03-01T10:00:00.000123 #77]  INFO -- : up'],
  ['Rails', 'Started GET "/" for 203.0.113.9 at 2026-03-01 11:00:00 +0100'],
  ['uWSGI', '[pid: 7|app: 0|req: 1/1] 203.0.113.9 () {34 vars in 617 bytes} [Sun Mar  1 10:00:00 2026] GET /'],
  ['glog', 'E0301 10:00:00.000123    17 main.cc:9] no'],
  ['glog with a year', 'E20260301 10:00:00.000123 17 main.cc:9] no'],
  ['logcat', '03-01 10:00:00.000  1702  2395 D WindowManager: up'],
  ['HDFS', '260301 100000 148 INFO dfs.DataNode: up'],
  ['MySQL 5.5', '260301 10:00:00 [Note] up'],
  ['Db2', '2026-03-01-10.00.00.000123 I123 LEVEL: Error'],
  ['FIX', '20260301-10:00:00.000 : 8=FIX.4.4'],
  ['milliseconds after a colon', '20260301-10:00:00:000|Step|1|up'],
  ['Zabbix', '  1234:20260301:100000.000 server started'],
  ['Sophos UTM', '2026:03:01-10:00:00 fw ulogd[1]: up'],
  ['OpenVPN', 'Sun Mar  1 10:00:00 2026 us=1 up'],
  ['date(1)', 'Sun Mar  1 11:00:00 CET 2026 up'],
  ['a site that is named like a zone', 'WEST Mar  1 10:00:00 up'],
  ['Monit', '[PST Mar  1 02:00:00] info     : up'],
  ['JavaScript', 'Sun Mar 01 2026 11:00:00 GMT+0100 (Central European Standard Time) up'],
  ['RFC 1123', 'Sun, 01 Mar 2026 10:00:00 GMT express:router up'],
  ['Cisco', '000019: *Mar  1 10:00:00.000 UTC: %LINK-3-UPDOWN: down'],
  ['Cisco NX-OS', '2026 Mar  1 10:00:00 sw1 %ETHPORT-5-IF_UP: up'],
  ['Gin', '[GIN] 2026/03/01 - 10:00:00 | 200 | 1ms'],
  ['Tauri', '[2026-03-01][10:00:00][app][INFO] up'],
  ['ClickHouse', '2026.03.01 10:00:00.000123 [ 1 ] {} <Information> up'],
  ['Boost.Log', '[2026-Mar-01 10:00:00.000123] up'],
  ['AEM', '01.03.2026 10:00:00.000 *INFO* up'],
  ['the date last', '10:00:00 2026-03-01 up'],
  ['prose', 'March 1st, 2026 at 10:00 up'],
  ['German', 'Mär  1 10:00:00 h1 app[1]: up'],
  ['French', 'dim. 1 mars 2026 10:00:00 up'],
  ['Spanish', '1 de marzo de 2026 10:00:00 up'],
  ['Russian', '1 марта 2026 г. 10:00:00 up'],
  ['Japanese', '2026年3月1日 10:00:00 up'],
  ['colours', '\x1b[2m2026-03-01\x1b[0m \x1b[2m10:00:00\x1b[0m up'],
  ['Squid', '1772359200.000      4 203.0.113.9 TCP_MISS/200'],
  ['Nagios', '[1772359200] SERVICE ALERT: since 2020-01-01 00:00:00'],
  ['a month, a day and a short year', 'Mar-01-26 10:00:00 up'],
  ['a weekday after the date', '2026-03-01 Sun 10:00:00 up'],
  ['a colon after the date', '2026/03/01: 10:00:00 up'],
  ['Serv-U', '[06] Sun 01Mar26 10:00:00 - up'],
  ['PM2', '10:00:00 1|app  | 2026-03-01 10:00:00: up'],
  ['quoted cells', '"2026-03-01","10:00:00","up"'],
  ['a.m.', '1 de marzo de 2026 10:00:00 a. m. up'],
  ['microseconds and no year', '03-01 10:00:00.000123 [WARN] up'],
  ["a file's name first", 'api.log.2026-03-02_13:53:08 2026-03-01 10:00:00.000 17 INFO up'],
  ['only a name', 'wrote backup-2026-03-01T10:00:00Z.tar'],
  ['Chromium', '[7:9:0301/100000.000123:ERROR:main.cc(9)] no'],
  ['Chromium with no fraction', '[0301/100000:ERROR:main.cc(9)] no'],
  ['a long id first', '12345678901234567 2026-03-01 10:00:00 up'],
  ['an id like a time of Chromium first', 'ticket:0312/101500 seen at 2026-03-01 10:00:00'],
  ['Erlang', '=ERROR REPORT==== 1-Mar-2026::10:00:00.000123 ==='],
  ['Oracle', '01-MAR-26 10.00.00.000000 AM up'],
  ['two dashes', '1.3.2026 -- 10:00:00 - <Error> - no'],
  ['two pairs', 'date=2026-03-01 time=10:00:00 up'],
  ['two quoted pairs', 'device="a" date="2026-03-01" time="10:00:00" up'],
  ['two labels', 'Date: 2026-03-01, Time: 10:00:00 up'],
  ['the date last, in brackets', '[10:00:00] [2026-03-01] up'],
  ['the date last, after a dash', '10:00:00 - 2026/03/01 up'],
  ['underscores', '2026_03_01 10:00:00 up'],
  ['an ordinal', 'Sunday 1st of March 2026 10:00:00 AM up'],
  ['an ordinal and no year', 'March 1st, 10:00:00 up'],
  ['Finnish', '1.3.2026 10.00.00 up'],
  ['Czech', '1. 3. 2026 10:00:00 up'],
  ['Hungarian', '2026. 03. 01. 10:00:00 up'],
  ['Korean', '2026년 3월 1일 10:00:00 up'],
  ['journalctl in Chinese', '3月 01 10:00:00 h1 app[1]: up'],
  ['seventeen digits', '20260301100000000 up'],
  ['fourteen digits and a fraction', '[20260301100000.000] up'],
  ['multilog', '@4000000069a40e2a0001e240 up'],
])('%s: %j', (_, line) => expect(one(line).timestamp).toBe(TEN));

test.each([
  'Sun Mar  1 11:00:00 2026 +0100',
  'Sun Mar  1 11:00:00 2026 CET',
  '2026-03-01 11:00:00 (CET)',
  '2026-03-01 11:00:00 (UTC+01:00)',
  '2026-03-01 11:00:00 (+0100)',
  '2026-03-01 11:00:00 GMT +01:00',
  '2026-03-01 10:00:00 Z',
  '2026-03-01t10:00:00z',
  '2026-03-01 17:00:00 WIB',
  '01-Mar-2026 10:00:00 Etc/UTC',
  '01-Mar-2026 05:00:00 US/Eastern',
  '20260301110000+0100',
  '20260301100000.0Z',
])("the zone of %j wins over the source's", (time) => {
  expect(one(`${time} up`, { timeZone: 'Asia/Tokyo' }).timestamp).toBe(TEN);
  expect(one(JSON.stringify({ time }), { logType: 'JSON', timeZone: 'Asia/Tokyo' }).timestamp).toBe(TEN);
});

test.each([
  '2026-03-01 10:00:00 PKT received',
  '2026-03-01 10:00:00 IDT loaded',
  '2026-03-01 10:00:00 (-1234) child',
  '2026-03-01 10:00:00 -1234 points',
  '20260301100000 -1234 points',
])('%j names no zone', (line) => expect(one(line).timestamp).toBe(TEN));

test('in a field that holds only the time, PKT is a zone', () => {
  expect(one('{"time":"2026-03-01 15:00:00 PKT"}', { logType: 'JSON' }).timestamp).toBe(TEN);
});

test("a zone's name that is a word too counts only where the source's zone agrees", () => {
  expect(one('2026-03-01 10:00:00 CAT fed').timestamp).toBe(TEN);
  expect(one('{"time":"2026-03-01 12:00:00 CAT"}', { logType: 'JSON', timeZone: 'Africa/Maputo' }).timestamp).toBe(TEN);
});

test.each([
  ['20260301-22:53:7:6|Step|1|up', '22:53:07'],
  ['2026-3-1 9:5:7 up', '09:05:07'],
  ['2026-03-01 10:0:45 up', '10:00:45'],
  ['2026-03-01T10:00:5Z up', '10:00:05'],
])('%j has a time that is not padded', (line, clock) => expect(one(line).timestamp).toBe(`2026-03-01T${clock}.000Z`));

test.each([
  '0:0:0:0:0:0:0:1 connected',
  '2026-03-01 0:0:0:0:0:0:0:1 connected',
  'order 1772359200 was paid',
  'backup took 10:00:00',
  'output 1 10:00:00',
  'from fe80::1:10:00 and 00:1b:44:11:3a:27',
  'version 1.2.3 10.20.30.40',
  'from 10.0.12.25 10:00:00',
  '01.03.2026 10.20.30.40 connected',
  'won 10-15 12:30',
  'job:1012/123456 done',
  '[0312/101500] opened',
  '10101010101010101 bits',
  '17/06/09 10:00:00 which is the year?',
  '03/04/2026 10:00:00 which is the day?',
])('%j has no time', (line) => expect(one(line).timestamp).toBeUndefined());

// The present is 15 June 2026.
test.each([
  ['22-04-2014 10:00:00 only one is a month', '2014-04-22T10'],
  ['L 04/22/2014 - 10:00:00: only one is a month', '2014-04-22T10'],
  ['[04.22 10:00:00] no year', '2026-04-22T10'],
  ['10:00:00 22/04/2014 the date last', '2014-04-22T10'],
  ['web:04/22/2014 10:00:00:000 p.m. UTC: more around it', '2014-04-22T22'],
  ['04/04/2014 10:00:00 both are the same', '2014-04-04T10'],
  ['03/09/2026 10:00:00 September is still to come', '2026-03-09T10'],
  ['09/03/2026 10:00:00 September is still to come', '2026-03-09T10'],
  ['26/06/15 10:00:00 today', '2026-06-15T10'],
  ['15/06/26 10:00:00 today', '2026-06-15T10'],
  ['- 1131566461 2005.11.09 dn228 Nov 9 10:00:00 the year is in another copy of the date', '2005-11-09T10'],
  ['2005.11.08 dn228 Nov 9 10:00:00 that is another date', '2025-11-09T10'],
])('%j is of %s', (line, hour) => expect(one(line).timestamp).toBe(`${hour}:00:00.000Z`));

test("the order of the source's pattern also holds for a date that is spelled otherwise", () => {
  const inOrder = (timestampFormat, line) => one(line, { defaultFields: { timestampFormat } }).timestamp;
  expect(inOrder('MM.dd.yyyy HH:mm:ss', '03.01.2026 11:00:00 +0100 up')).toBe(TEN);
  expect(inOrder('dd/MM/yyyy HH:mm:ss', '1-3-26 10:00:00 up')).toBe(TEN);
  expect(inOrder('dd/MM/yyyy HH:mm:ss', '03/22/2026 10:00:00 up')).toBeUndefined();
});

test('a declared date may lie in the future, so the present does not settle it', () => {
  const line = '{"time":"03/09/2026 10:00","due":"03/09/2026 10:00"}';
  const [entry] = read({ logType: 'JSON', customFields: { due: 'DATE' } }, line);
  expect([entry.timestamp, entry.fields.due]).toEqual(['2026-03-09T10:00:00.000Z', undefined]);
});

test('the quick test for a leading ISO time finds what the search does', () => {
  const tail = fc.string({ unit: fc.constantFrom(...'0159:.,+- Z', ' PM', ' CET', ':00'), maxLength: 12 });
  fc.assert(
    fc.property(fc.constantFrom('2026-03-01T10:0', '2026-12-31 23:59'), tail, (start, end) => {
      const isoEnd = endOfIsoStart(start + end);
      if (isoEnd > 0) expect(findTime(start + end, 100)).toMatchObject({ start: 0, end: isoEnd });
    }),
  );
});

test('a time of day at the start is the latest such time', () => {
  expect(one('10:00:00,250 INFO since 2020-01-01 00:00:00').timestamp).toBe('2026-06-15T10:00:00.250Z');
});

test("the source's pattern is found anywhere, and a time that needs one is shown as it is written", () => {
  const line = 'web [03/01/2026 10:00:00 AM] until 2020-01-01 00:00:00';
  expect(one(line, { defaultFields: { timestampFormat: 'MM/dd/yyyy hh:mm:ss a' } }).timestamp).toBe(TEN);
  expect(one(line).fields.timestamp).toBe('03/01/2026 10:00:00 AM');
});

test.each([
  ['2026-03-01 10:00:00, Info   CBS   up', 'INFO'],
  ['web 2026-03-01 10:00:00 Warning slow', 'WARN'],
  ['2026-03-01 10:00:00 retrying after Error 5', undefined],
  ['ERRO[0003] no route  peer=db', 'ERROR'],
  ['\x1b[31mFATA\x1b[0m[0000] cannot listen', 'FATAL'],
  ['2026/03/01 10:00:00 shipped to PANI KOWALSKA', undefined],
  ['2026/03/01 10:00:00 DEBU saw an ERROR', 'DEBUG'],
  ['fail: Shop.Worker[0]', 'ERROR'],
  ['10:00:00 trce: Shop.Worker[0]', 'TRACE'],
  ['tests that FAIL: none', undefined],
  ["2026-03-01 10:00:00 LOG: update t set state='ERROR'", undefined],
  ['2026-03-01 10:00:00 searched for "an [error] or ERROR"', undefined],
  ["2026-03-01 10:00:00 can't go on, ERROR in 'x'", 'ERROR'],
  ['time="2026-03-01T10:00:00Z" level="error" msg="INFO"', 'ERROR'],
  ['{"time":"2026-03-01T10:00:00Z","level":"WARN"}', 'WARN'],
  ['"2026-03-01 10:00:00","ERROR","no"', 'ERROR'],
])('%j has the level %s', (line, level) => expect(one(line).level).toBe(level));

test.each([
  '\x1b[32mMar  1 10:00:00\x1b[0m h1 \x1b[1mapp\x1b[0m[7]: up',
  'мар 01 10:00:00 h1 app[7]: up',
  'mars  1 10:00:00 h1 app[7]: up',
])('SYSLOG reads %j', (line) =>
  expect(read({ logType: 'SYSLOG' }, line)).toMatchObject([
    { timestamp: TEN, source: 'h1', logger: 'app', message: 'up' },
  ]),
);
