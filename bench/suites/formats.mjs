import { asSyslog, sentence } from '../logs/formats.mjs';
import { ERRORS, everyLine, selective } from '../logs/loads.mjs';
import { asLogfmt } from '../logs/web-log.mjs';
import { perMillion, timeReplay } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const LINES = 1_000_000;
/** CPU seconds per million lines, under a selective rule. */
const GOAL = 1;

const json = (row) => JSON.stringify(row);
const text = (row) => `${row.timestamp} ${row.level.padEnd(5)} [${row.source}] ${row.logger} - ${sentence(row)}`;
const clock = (row) => row.timestamp.slice(11, 19);
const TRACE = `\njava.io.IOException: timeout${'\n\tat com.shop.Gateway.charge(Gateway.java:41)'.repeat(8)}`;
const AGENT = 'Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/128.0';
const extract = { message: ' for (?<user>\\S+)' };

/** Each has a `format`, and how a row is written in it. `rule` is the selective one, where that is not the level. */
const WORKLOADS = {
  json: { format: { logType: 'JSON' }, lineOf: json },
  logfmt: { format: { logType: 'LOGFMT' }, lineOf: asLogfmt },
  csv: {
    format: { logType: 'TABLE' },
    header: 'timestamp,level,message,source,user\r\n',
    lineOf: (row) => `${row.timestamp},${row.level},"${sentence(row)}",${row.source},${row.user}\r`,
  },
  text: { format: { logType: 'TEXT', extract }, lineOf: text },
  extract: {
    format: { logType: 'TEXT', extract },
    lineOf: text,
    rule: { check: { field: 'user', matches: '^c4242' }, holds: (row) => row.user.startsWith('c4242'), count: 1 },
  },
  multiline: {
    format: { logType: 'TEXT', logEntryStartRegex: '^\\d{4}-', extract },
    lineOf: (row) => text(row) + (row.level === 'ERROR' ? TRACE : ''),
  },
  traces: {
    format: { logType: 'TEXT', joinTraces: true, extract },
    lineOf: (row) => text(row) + (row.level === 'ERROR' ? TRACE : ''),
  },
  mixed: { format: { logType: ['JSON', 'TEXT'], joinTraces: true }, lineOf: json },
  shipped: { format: { logType: 'JSON' }, lineOf: (row) => json({ date: row.timestamp, log: json(row) }) },
  'utf-16': { format: { logType: 'TEXT', encoding: 'utf-16le', extract }, lineOf: text, encoding: 'utf16le' },
  custom: {
    format: {
      logType: 'CUSTOM',
      fullLogEntryRegex: '^(?<timestamp>\\S+) (?<level>\\w+) +\\[(?<user>[^\\]]+)\\] (?<logger>\\S+) - (?<message>.*)$',
    },
    lineOf: (row) => text({ ...row, source: row.user }),
  },
  syslog3164: {
    format: { logType: 'SYSLOG', extract },
    lineOf: (row) => `Jan  1 ${clock(row)} ${row.source} shop[812]: ${sentence(row)}`,
    rule: { check: { field: 'message', contains: 'failed' }, holds: (row) => row.message.includes('failed') },
    // Its lines have no year, so they are read as this year's.
    start: Date.UTC(new Date().getUTCFullYear(), 0, 1),
  },
  syslog5424: { format: { logType: 'SYSLOG', extract }, lineOf: asSyslog },
  access: {
    format: { logType: 'ACCESS' },
    lineOf: (row) =>
      `10.0.${row.durationMs % 256}.${row.source.slice(5)} - ${row.user} [01/Jan/2026:${clock(row)} +0000] ` +
      `"${row.message.split(' ', 2).join(' ')} HTTP/1.1" ${row.status} ${row.durationMs} "https://shop.example/" "${AGENT}"`,
    rule: { check: { field: 'status', gte: 500 }, holds: (row) => row.status >= 500 },
  },
  cri: { format: { logType: 'JSON', envelope: 'cri' }, lineOf: (row) => `${row.timestamp} stdout F ${json(row)}` },
  docker: {
    format: { logType: 'JSON', envelope: 'docker' },
    lineOf: (row) => json({ log: `${json(row)}\n`, stream: 'stdout', time: row.timestamp }),
  },
};

const rowOf = (workload) => async (bench, lab) => {
  const log = bench.log(bench.scaled(LINES)).write(lab.path('input.log'), workload);
  const base = await bench.yardstick(bench.jsonLog(log.lines));
  const cpuOf = async ({ alerts, expected, flags }) => {
    await lab.configure({ format: workload.format, alerts, source: { path: log.file } });
    return (await bench.median(() => timeReplay(lab, expected, flags))).cpu;
  };
  const few = await cpuOf(selective(log, workload.rule ?? ERRORS));
  const all = await cpuOf(everyLine(log, workload.start));
  return [log.bytesALine, atMost(GOAL, perMillion(few, log.lines)), few / base, perMillion(all, log.lines), all / base];
};

export default {
  about: '`replay` of each format, with a rule that at most 1% of lines match, and counting every line by user',
  columns: {
    ...{ 'bytes a line': 0, 'CPU s per million (goal)': 2, '× yardstick': 2 },
    ...{ 'every line: CPU s per million': 2, 'every line: × yardstick': 2 },
  },
  workloads: Object.fromEntries(Object.entries(WORKLOADS).map(([name, workload]) => [name, rowOf(workload)])),
};
