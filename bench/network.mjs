// What a line costs `logbuddy up` over HTTP and syslog, beside the same line in a file and beside syslog-ng.
// Usage: node bench/network.mjs [LINES] [WORKLOAD…]
// SYSLOG_NG is the folder into which Debian's syslog-ng-core is unpacked, or / where it is installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { call, freePort, Lab, range, until } from '../tests/support/lab.mjs';
import { cpuSecondsOf, median, megabytesOf } from './support/measure.mjs';
import { SELECTIVE, writeWebLog } from './support/web-log.mjs';

const LINES = Number(process.argv[2] ?? 10_000_000);
const BODY_BYTES = 1 << 20;

const PRIORITY = { ERROR: 11, WARN: 12, INFO: 14, DEBUG: 15 };
const asSyslog = ({ level, timestamp, source, logger, message, ...more }) =>
  `<${PRIORITY[level]}>1 ${timestamp} ${source} ${logger} 4242 - - ${message} ${JSON.stringify(more)}`;

const data = new Lab();
const JSON_LOG = { file: data.path('json.log'), logType: 'JSON', check: SELECTIVE };
const SYSLOG = {
  file: data.path('syslog.log'),
  logType: 'SYSLOG',
  check: { any: SELECTIVE.any.slice(0, 2) },
  lineOf: asSyslog,
  change: (row) => Object.assign(row, { durationMs: row.durationMs % 2000 }),
};
const withCount = (line) => `${line.length + 1} ${line}`;
const COUNTED = { ...SYSLOG, file: data.path('counted.log'), lineOf: (row) => withCount(asSyslog(row)) };

/** Writes a log when a workload first needs it. */
function written(log) {
  log.matches ??= writeWebLog(log.file, LINES, log);
  return log;
}

async function start(lab, pathInfo, { logType, check }) {
  const hook = await lab.hook();
  const alert = { requiredRules: ['r'], timeWindowMillis: '1m', alertEndpoints: [hook.url] };
  await lab.configure({
    format: { logType },
    rules: { r: { check, logTargetCount: 500 } },
    alerts: { alert },
    source: { path: undefined, pathInfo },
  });
  const { child } = await lab.up();
  await until('the source', async () => (await lab.status()).state === 'running');
  return child.pid;
}

/** CPU time from the first line to the last commit, which leaves start-up out. */
async function logbuddy(log, pathInfo, send) {
  const lab = new Lab();
  try {
    const pid = await start(lab, pathInfo, log);
    const before = cpuSecondsOf(pid);
    await send(lab);
    while ((await lab.status()).read < LINES) await sleep(250);
    const result = { cpu: cpuSecondsOf(pid) - before, megabytes: megabytesOf(pid) };
    const { matches } = (await lab.status()).rules.r;
    if (matches !== log.matches) throw new Error(`${matches} matches, and not ${log.matches}`);
    return result;
  } finally {
    await lab.close();
  }
}

function fromFile(log) {
  const location = fs.mkdtempSync(data.path('watched'));
  fs.writeFileSync(`${location}/empty.log`, '');
  return logbuddy(log, { platform: 'FILE_TEXT', location }, () => fs.linkSync(log.file, `${location}/app.log`));
}

const stream = (log, port) => pipeline(fs.createReadStream(log.file), net.connect(port, '127.0.0.1'));

/** As a program does that logs straight to the socket. */
async function writeEach(log, port) {
  const socket = net.connect({ port, host: '127.0.0.1', noDelay: true });
  await once(socket, 'connect');
  for (const body of bodiesOf(log.file, BODY_BYTES)) {
    for (const line of body.toString().split(/^/m)) if (!socket.write(line)) await once(socket, 'drain');
  }
  await once(socket.end(), 'finish');
}

async function overTcp(log, send = stream) {
  const port = await freePort();
  return logbuddy(log, { platform: 'SYSLOG', location: `tcp://127.0.0.1:${port}` }, () => send(log, port));
}

function* bodiesOf(file, size) {
  const fd = fs.openSync(file);
  for (let position = 0; ; ) {
    const buffer = Buffer.allocUnsafe(size);
    const length = buffer.subarray(0, fs.readSync(fd, buffer, 0, size, position)).lastIndexOf(10) + 1;
    if (length === 0) return fs.closeSync(fd);
    position += length;
    yield buffer.subarray(0, length);
  }
}

function overHttp({ size = BODY_BYTES, senders = 4, pack = (body) => body, headers } = {}) {
  const agent = new http.Agent({ keepAlive: true });
  const bodies = bodiesOf(written(JSON_LOG).file, size);
  const sender = async ({ ports }) => {
    for (const body of bodies) {
      const { status, text } = await call(ports.ingest, '/ingest/app', {
        method: 'POST',
        body: pack(body),
        headers,
        agent,
      });
      if (status !== 204) throw new Error(text);
    }
  };
  return logbuddy(JSON_LOG, { platform: 'HTTP' }, (lab) => Promise.all(range(senders).map(() => sender(lab))));
}

const gzip = (body) => gzipSync(body, { level: 1 });

/** What zlib alone takes to unpack the same bodies. */
function inflate() {
  let micros = 0;
  for (const body of bodiesOf(written(JSON_LOG).file, BODY_BYTES)) {
    const [packed, before] = [gzip(body), process.cpuUsage()];
    gunzipSync(packed, { chunkSize: body.length + 1 });
    const { user, system } = process.cpuUsage(before);
    micros += user + system;
  }
  return { cpu: micros / 1e6, megabytes: 0 };
}

async function syslogNg(log, send = stream) {
  const root = process.env.SYSLOG_NG;
  const driver = log === COUNTED ? 'syslog(transport(tcp)' : 'network(flags(syslog-protocol)';
  const [port, out] = [await freePort(), data.path(`matches-${Date.now()}.log`)];
  const config = `@version: 3.38
    options { use-dns(no); dns-cache(no); keep-hostname(yes); stats-freq(0); mark-freq(0); };
    log {
      source { ${driver} ip(127.0.0.1) port(${port}) max-connections(1) log-fetch-limit(10000) log-iw-size(100000)); };
      filter { level(err) or message('connection (refused|reset)') };
      destination { file("${out}" template("x") log-fifo-size(100000) flush-lines(1000)); };
      flags(flow-control);
    };`;
  const libraries = `${root}/usr/lib/syslog-ng`;
  const files = {
    cfgfile: data.write('ng.conf', config),
    'persist-file': data.path('ng.persist'),
    pidfile: data.path('ng.pid'),
    control: data.path('ng.ctl'),
    'module-path': `${libraries}/3.38`,
  };
  fs.rmSync(files.pidfile, { force: true });
  const child = spawn(
    `${root}/usr/sbin/syslog-ng`,
    ['-F', '--no-caps', ...Object.entries(files).map(([flag, file]) => `--${flag}=${file}`)],
    {
      env: { LD_LIBRARY_PATH: libraries },
      stdio: 'inherit',
    },
  );
  try {
    await until('syslog-ng', () => fs.existsSync(files.pidfile));
    const before = cpuSecondsOf(child.pid);
    await send(log, port);
    await until('its matches', () => fs.existsSync(out) && fs.statSync(out).size === log.matches);
    return { cpu: cpuSecondsOf(child.pid) - before, megabytes: megabytesOf(child.pid) };
  } finally {
    child.kill();
    await once(child, 'exit');
  }
}

/** One sender posts one line at a time, each after a pause. */
async function latency(millis) {
  const lab = new Lab();
  try {
    const pid = await start(lab, { platform: 'HTTP' }, JSON_LOG);
    const options = { method: 'POST', body: '{"level":"INFO"}', agent: new http.Agent({ keepAlive: true }) };
    const [before, began, delays] = [cpuSecondsOf(pid), performance.now(), []];
    while (performance.now() - began < 5000) {
      const sent = performance.now();
      await call(lab.ports.ingest, '/ingest/app', options);
      delays.push(performance.now() - sent);
      if (millis > 0) await sleep(millis);
    }
    const share = Math.round(20 * (cpuSecondsOf(pid) - before));
    return { 'pause, ms': millis, 'median answer, ms': Number(median(delays).toFixed(1)), '% of a core': share };
  } finally {
    await lab.close();
  }
}

const asArray = (body) => `[${body.toString('latin1', 0, body.length - 1).replaceAll('\n', ',')}]`;
/** Each with the file that it is compared to, and its peer. */
const WORKLOADS = {
  'json-file': [() => fromFile(written(JSON_LOG))],
  http: [() => overHttp(), 'json-file'],
  'http-array': [() => overHttp({ pack: asArray }), 'json-file'],
  'http-gzip': [() => overHttp({ pack: gzip, headers: { 'content-encoding': 'gzip' } }), 'json-file'],
  inflate: [inflate, 'json-file'],
  'http-100k': [() => overHttp({ size: 100_000 }), 'json-file'],
  'http-100k-many': [() => overHttp({ size: 100_000, senders: 48 }), 'json-file'],
  'syslog-file': [() => fromFile(written(SYSLOG))],
  'syslog-ng': [() => syslogNg(written(SYSLOG)), 'syslog-file'],
  tcp: [() => overTcp(written(SYSLOG)), 'syslog-file', 'syslog-ng'],
  'syslog-ng-counted': [() => syslogNg(written(COUNTED)), 'syslog-file'],
  'tcp-counted': [() => overTcp(written(COUNTED)), 'syslog-file', 'syslog-ng-counted'],
  'syslog-ng-each': [() => syslogNg(written(SYSLOG), writeEach), 'syslog-file'],
  'tcp-each': [() => overTcp(written(SYSLOG), writeEach), 'syslog-file', 'syslog-ng-each'],
};

try {
  const canRun = (name) => process.env.SYSLOG_NG || !name.startsWith('syslog-ng');
  const isChosen = (name) => canRun(name) && (process.argv.length <= 3 || process.argv.includes(name));
  const [seconds, rows] = [{}, {}];
  for (const [name, [run, base, peer]] of Object.entries(WORKLOADS).filter(([name]) => isChosen(name))) {
    const { cpu, megabytes } = await run();
    seconds[name] = cpu;
    const times = (other) => (seconds[other] ? Number((cpu / seconds[other]).toFixed(2)) : '');
    rows[name] = {
      'CPU s per million': Number(((cpu * 1e6) / LINES).toFixed(2)),
      '× file': times(base),
      '× syslog-ng': times(peer),
      MB: Math.round(megabytes),
    };
  }
  console.table(rows);
  if (isChosen('latency')) console.table([await latency(100), await latency(0)]);
} finally {
  await data.close();
}
