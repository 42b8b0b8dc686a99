// HTTP has three checks on JSON. Syslog has two, which syslog-ng shares, though it only writes a byte for each match.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { freePort, until } from '../../tests/support/lab.mjs';
import { asSyslog } from '../logs/formats.mjs';
import { SELECTIVE } from '../logs/web-log.mjs';
import { appearing, timeFeeding } from '../support/feeding.mjs';
import { cpuSecondsOf, megabytesOf } from '../support/measure.mjs';
import { needSyslogNg, startSyslogNg, syslogNgRoot } from '../support/peers.mjs';
import { perMillion } from '../support/runs.mjs';
import { bodiesOf, post, streamTcp, writeEach } from '../support/senders.mjs';
import { atMost } from '../support/table.mjs';

/** V8 takes half a CPU second to compile the path, which would decide the ratios of a short run. */
const LINES = 10_000_000;
const FILE_GOAL = 2;
const PEER_GOAL = 0.5;

const withCount = (line) => `${line.length + 1} ${line}`;

/** Each is a way to write the log, with its rule and the workload that reads it from a file. */
const JSON_LINES = { name: 'json', file: 'json-file', count: 500 };
const SYSLOG = {
  ...{ name: 'syslog', file: 'syslog-file', count: 500, logType: 'SYSLOG', lineOf: asSyslog },
  check: { any: SELECTIVE.any.slice(0, 2) },
  holds: ({ level, message }) => level === 'ERROR' || message.includes('connection'),
};
const COUNTED = { ...SYSLOG, name: 'counted', lineOf: (row) => withCount(asSyslog(row)) };

function logOf(bench, { name, lineOf }) {
  const lines = bench.scaled(LINES);
  if (!lineOf) return bench.jsonLog(lines);
  return bench.once(`network log ${name}`, () => bench.log(lines).write(bench.shared.path(name), { lineOf }));
}

const fromFile = (lab, log, form) => timeFeeding(lab, log, { ...form, ...appearing(lab, log.file, 'app.log') });

const overHttp =
  ({ size, ...options } = {}) =>
  (lab, log, form) =>
    timeFeeding(lab, log, {
      ...form,
      pathInfo: { platform: 'HTTP' },
      send: () => post(lab.ports.ingest, '/ingest/app', bodiesOf(log.file, size), options),
    });

const overTcp = (send) => async (lab, log, form) => {
  const port = await freePort();
  const pathInfo = { platform: 'SYSLOG', location: `tcp://127.0.0.1:${port}` };
  return timeFeeding(lab, log, { ...form, pathInfo, send: () => send(log, port) });
};

const gzip = (body) => gzipSync(body, { level: 1 });
const asArray = (body) => `[${body.toString('latin1', 0, body.length - 1).replaceAll('\n', ',')}]`;

/** What zlib alone takes to unpack the same bodies. */
function inflate(_, log) {
  let micros = 0;
  for (const body of bodiesOf(log.file)) {
    const [packed, before] = [gzip(body), process.cpuUsage()];
    gunzipSync(packed, { chunkSize: body.length + 1 });
    const { user, system } = process.cpuUsage(before);
    micros += user + system;
  }
  return { cpu: perMillion(micros / 1e6, log.lines) };
}

const syslogNg = (send) => async (lab, log, form) => {
  const driver = form === COUNTED ? 'syslog(transport(tcp)' : 'network(flags(syslog-protocol)';
  const [port, out, expected] = [await freePort(), lab.write('matches', ''), log.count(form.holds)];
  const run = startSyslogNg(lab, [
    `source { ${driver} ip(127.0.0.1) port(${port}) max-connections(1) log-fetch-limit(10000) log-iw-size(100000)); }`,
    `filter { level(err) or message('connection (refused|reset)') }`,
    `destination { file("${out}" template("x") log-fifo-size(100000) flush-lines(1000)); }`,
  ]);
  await until('syslog-ng to start', () => fs.existsSync(run.pidFile));
  const before = cpuSecondsOf(run.child.pid);
  await send(log, port);
  await until(`${expected} matches`, () => fs.statSync(out).size >= expected);
  const cpu = perMillion(cpuSecondsOf(run.child.pid) - before, log.lines);
  const megabytes = megabytesOf(run.child.pid);
  await run.stop();
  assert.equal(fs.statSync(out).size, expected);
  return { cpu, megabytes };
};

const ours = (form, time, peer) => ({ form, time, peer, goal: FILE_GOAL });
const theirs = (form, send) => ({ form, time: syslogNg(send), needs: needSyslogNg });

const WORKLOADS = {
  'json-file': { form: JSON_LINES, time: fromFile },
  http: ours(JSON_LINES, overHttp()),
  'http-array': ours(JSON_LINES, overHttp({ pack: asArray })),
  'http-gzip': ours(JSON_LINES, overHttp({ pack: gzip, headers: { 'content-encoding': 'gzip' } })),
  inflate: { form: JSON_LINES, time: inflate },
  'http-100k': ours(JSON_LINES, overHttp({ size: 100_000 })),
  'http-100k-many': ours(JSON_LINES, overHttp({ size: 100_000, senders: 48 })),
  'syslog-file': { form: SYSLOG, time: fromFile },
  'syslog-ng': theirs(SYSLOG, streamTcp),
  tcp: ours(SYSLOG, overTcp(streamTcp), 'syslog-ng'),
  'syslog-ng-counted': theirs(COUNTED, streamTcp),
  'tcp-counted': ours(COUNTED, overTcp(streamTcp), 'syslog-ng-counted'),
  'syslog-ng-each': theirs(SYSLOG, writeEach),
  'tcp-each': ours(SYSLOG, overTcp(writeEach), 'syslog-ng-each'),
};

function costOf(bench, lab, name) {
  const { form, time, needs } = WORKLOADS[name];
  needs?.();
  const log = logOf(bench, form);
  return bench.once(`network ${name}`, () => bench.median(() => time(lab, log, form)));
}

const rowOf = (name) => async (bench, lab) => {
  const { form, peer, goal } = WORKLOADS[name];
  const { cpu, megabytes } = await costOf(bench, lab, name);
  const beside = async (other, most) => atMost(most, cpu / (await costOf(bench, lab, other)).cpu);
  const ratios = [await beside(form.file, goal), peer && syslogNgRoot() ? await beside(peer, PEER_GOAL) : undefined];
  return [bench.scaled(LINES), cpu, ...ratios, megabytes];
};

export default {
  about: '`up` on HTTP and on syslog over TCP, beside the same lines in a file and beside syslog-ng. Without start-up',
  columns: { lines: 0, 'CPU s per million': 2, '× file (goal)': 2, '× syslog-ng (goal)': 2, 'peak MB': 0 },
  workloads: Object.fromEntries(Object.keys(WORKLOADS).map((name) => [name, rowOf(name)])),
};
