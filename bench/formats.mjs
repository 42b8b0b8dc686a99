// CPU seconds per million lines for each format, through `logbuddy replay` with start-up included.
// Usage: node bench/formats.mjs [--lines 1000000] [--runs 3] [--every-line] [NAME…]. The goal for a selective rule is one second.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { Lab, seeded } from '../tests/support/lab.mjs';
import { measure, median } from './support/measure.mjs';

const GOAL = 1;
const { values, positionals } = parseArgs({
  options: {
    lines: { type: 'string', default: '1000000' },
    runs: { type: 'string', default: '3' },
    'every-line': { type: 'boolean' },
  },
  allowPositionals: true,
});
const LINES = Number(values.lines);
const RUNS = Number(values.runs);
const START = Date.parse('2026-03-01T10:00:00Z');
const PATHS = ['/api/orders', '/api/users/profile', '/static/app.js', '/checkout/confirm', '/search?q=red+shoes'];

/** One request of a web shop. One in a hundred fails. */
function event(i, random) {
  const failed = random() < 0.01;
  const pick = (count) => Math.floor(random() * count);
  const time = new Date(START + 3 * i);
  const [, day, month, year, clock] = time.toUTCString().split(' ');
  const [user, path, ms] = [`user${pick(5000)}`, PATHS[pick(PATHS.length)], pick(900)];
  const outcome = failed ? 'payment gateway timed out' : 'request completed';
  return {
    ...{ failed, user, path, ms, day, month, year, clock, iso: time.toISOString(), host: `web-${pick(20)}` },
    ...{
      level: failed ? 'ERROR' : 'INFO',
      status: failed ? 502 : 200,
      ip: `10.${pick(256)}.${pick(256)}.${pick(256)}`,
    },
    message: `${outcome} for ${user} on ${path} in ${ms} ms, trace ${pick(2 ** 48).toString(16)}`,
  };
}

const json = ({ iso, level, message, host, user, status, ms }) =>
  JSON.stringify({ timestamp: iso, level, message, host, user, status, ms });
const text = (e) => `${e.iso} ${e.level.padEnd(5)} [${e.host}] com.shop.RequestLogger - ${e.message}`;
const trace = (e) =>
  e.failed ? `\njava.io.IOException: timeout${'\n\tat com.shop.Gateway.charge(Gateway.java:41)'.repeat(8)}` : '';
const BY_MESSAGE = { message: ' for (?<user>\\S+)' };

/** Each is a format, a line of it, and the selective check where that is not the level. */
const CASES = {
  json: [{ logType: 'JSON' }, json],
  logfmt: [
    { logType: 'LOGFMT' },
    (e) => `ts=${e.iso} level=${e.level} msg="${e.message}" host=${e.host} user=${e.user} status=${e.status}`,
  ],
  csv: [
    { logType: 'TABLE' },
    (e, i) =>
      `${i ? '' : 'timestamp,level,message,host,user\r\n'}${e.iso},${e.level},"${e.message}",${e.host},${e.user}\r`,
  ],
  text: [{ logType: 'TEXT', extract: BY_MESSAGE }, text],
  extract: [{ logType: 'TEXT', extract: BY_MESSAGE }, text, { field: 'user', equals: 'user4242' }],
  multiline: [{ logType: 'TEXT', logEntryStartRegex: '^\\d{4}-', extract: BY_MESSAGE }, (e) => text(e) + trace(e)],
  custom: [
    {
      logType: 'CUSTOM',
      fullLogEntryRegex: '^(?<timestamp>\\S+) (?<level>\\w+) +\\[(?<user>[^\\]]+)\\] (?<logger>\\S+) - (?<message>.*)$',
    },
    text,
  ],
  syslog3164: [
    { logType: 'SYSLOG', extract: BY_MESSAGE },
    (e) => `${e.month} ${e.day} ${e.clock} ${e.host} shop[812]: ${e.message}`,
    { field: 'message', contains: 'timed out' },
  ],
  syslog5424: [
    { logType: 'SYSLOG', extract: BY_MESSAGE },
    (e) => `<${e.failed ? 131 : 134}>1 ${e.iso} ${e.host} shop 812 - [req@1 ip="${e.ip}"] ${e.message}`,
  ],
  access: [
    { logType: 'ACCESS' },
    (e) =>
      `${e.ip} - ${e.user} [${e.day}/${e.month}/${e.year}:${e.clock} +0000] "GET ${e.path} HTTP/1.1" ${e.status} ${e.ms} ` +
      '"https://shop.example/" "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/128.0"',
    { field: 'status', gte: 500 },
  ],
  cri: [{ logType: 'JSON', envelope: 'cri' }, (e) => `${e.iso} stdout F ${json(e)}`],
  docker: [
    { logType: 'JSON', envelope: 'docker' },
    (e) => JSON.stringify({ log: `${json(e)}\n`, stream: 'stdout', time: e.iso }),
  ],
  'utf-16': [{ logType: 'TEXT', encoding: 'utf-16le', extract: BY_MESSAGE }, text],
};

function write(file, line, encoding) {
  const random = seeded(1);
  fs.writeFileSync(file, '');
  for (let from = 0; from < LINES; from += 10_000) {
    const rows = Array.from({ length: Math.min(10_000, LINES - from) }, (_, i) =>
      line(event(from + i, random), from + i),
    );
    fs.appendFileSync(file, `${rows.join('\n')}\n`, encoding);
  }
}

const lab = new Lab();
const file = lab.path('input.log');

async function secondsPerMillion(format, check, alert) {
  const alerts = { a: { requiredRules: [{ check, count: 1000 }], timeWindowMillis: '1m', ...alert } };
  await lab.configure({ format, alerts });
  const runs = [];
  for (let i = 0; i < RUNS; i++) runs.push(await measure(() => lab.start(['replay', file])));
  const { cpu, run } = median(runs, (each) => each.cpu);
  if (/did not parse|no usable time/.test(run.err)) throw new Error(run.err);
  return (cpu * 1e6) / LINES;
}

const missed = [];
try {
  console.log('format       bytes a line   selective rule   every line, by user');
  for (const [name, [format, line, check = { minLevel: 'ERROR' }]] of Object.entries(CASES)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    write(file, line, format.encoding && 'utf16le');
    const selective = await secondsPerMillion(format, check);
    const everyLine = !values['every-line']
      ? undefined
      : await secondsPerMillion(
          format,
          { field: 'parseError', exists: false },
          { groupBy: ['user'], includeLogs: false },
        );
    const size = (fs.statSync(file).size / LINES).toFixed(0);
    console.log(
      name.padEnd(12),
      size.padStart(12),
      selective.toFixed(2).padStart(16),
      (everyLine?.toFixed(2) ?? '').padStart(21),
    );
    if (selective > GOAL) missed.push(name);
  }
  if (missed.length > 0) console.log(`Over the goal: ${missed.join(', ')}`);
} finally {
  await lab.close();
}
