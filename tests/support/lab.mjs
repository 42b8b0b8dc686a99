// Runs the built command as a user would, in a scratch folder and on loopback. Tests and benchmarks share it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { freePort, until } from './chance.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const COMMAND = path.join(ROOT, 'dist/logbuddy.js');

/** Rows as lines; an object becomes JSON. */
export const lines = (rows) => rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');
export const jsonLines = (text) => text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
export const logsOf = (notification) => notification.data.flatMap((item) => item.logs);
export const range = (length) => Array.from({ length }, (_, i) => i);

export { freePort, lockUsualPorts, seeded, until } from './chance.mjs';

/** One HTTP request, with any headers. The status is 0 where nothing listens. */
export function call(port, route, { method = 'GET', headers = {}, body, client = http, ...more } = {}) {
  return new Promise((resolve) => {
    const options = { host: '127.0.0.1', port, path: route, method, headers, agent: false, ...more };
    const request = client.request(options, async (response) => {
      const text = Buffer.concat(await response.toArray().catch(() => [])).toString();
      const isJson = text && /json/.test(response.headers['content-type']);
      resolve({
        status: response.statusCode,
        headers: response.headers,
        text,
        json: isJson ? JSON.parse(text) : undefined,
      });
    });
    request.on('error', (error) => resolve({ status: 0, text: error.message }));
    request.end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  });
}

/** A running command. `out` and `err` grow as it prints. */
export class Run {
  out = '';
  err = '';

  constructor([program, ...args], options) {
    this.child = spawn(program, args, options);
    for (const [stream, name] of [
      [this.child.stdout, 'out'],
      [this.child.stderr, 'err'],
    ]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this[name] += text;
      });
    }
    this.child.stdin.on('error', () => {});
    this.exit = once(this.child, 'close').then(([code, signal]) => {
      this.code = code ?? signal;
      return this.code;
    });
  }

  /** Resolves to the exit code. */
  stop(signal = 'SIGTERM') {
    this.child.kill(signal);
    return this.exit;
  }

  kill() {
    return this.stop('SIGKILL');
  }
}

/** A webhook receiver. `answer(call)` gives a status, [status, headers], or nothing to leave the request hanging. */
class Hook {
  calls = [];

  constructor(answer) {
    this.answer = answer;
    this.server = http.createServer(async (request, response) => {
      const raw = await request.toArray().then(Buffer.concat, () => undefined);
      if (!raw) return;
      const made = {
        url: request.url,
        headers: request.headers,
        raw: `${raw}`,
        body: raw.length ? JSON.parse(raw) : undefined,
      };
      const [status, headers] = [this.answer(made)].flat();
      this.calls.push({ ...made, status });
      if (status) response.writeHead(status, headers).end();
    });
  }

  /** What was accepted, once for each id, less LogBuddy's own health alerts. */
  get notifications() {
    const accepted = this.calls.filter(({ status, body }) => status < 300 && body?.alertName !== 'logbuddy-health');
    return [...new Map(accepted.map(({ body }) => [body.id, body])).values()];
  }

  async received(count) {
    await until(`${count} notifications`, () => this.calls.length >= count && this.notifications.length >= count);
    return this.notifications;
  }
}

export class Lab {
  dir = fs.mkdtempSync(path.join(os.tmpdir(), 'logbuddy-test-'));
  env = {};
  runs = [];
  #hooks = [];

  path(name) {
    return path.resolve(this.dir, name);
  }

  write(name, content, flag = 'w') {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content, { flag });
    return this.path(name);
  }

  append(name, content) {
    return this.write(name, content, 'a');
  }

  /** Appends rows to the log of the source `app`. */
  log(...rows) {
    this.append('logs/app.log', lines(rows));
  }

  /** Writes a config with one source, `app`, on logs/app.log. `source` changes it, and `sources` adds more. */
  async configure({ rules = {}, alerts = {}, format = { logType: 'JSON' }, source, sources, app } = {}) {
    this.ports ??= {
      gateway: await freePort(),
      ingest: await freePort(),
      rules: await freePort(),
      grpc: await freePort(),
    };
    const { gateway, ingest, rules: rulesPort, grpc } = this.ports;
    const listeners = {
      gatewayPort: gateway,
      serverPort: ingest,
      controlPanelServerPort: rulesPort,
      grpcSettings: { serverPort: grpc },
    };
    const dataSources = {
      app: { path: this.path('logs/app.log'), logFormat: format, alertData: alerts, ...source },
      ...sources,
    };
    for (const [name, value] of Object.entries({
      app: { ...listeners, ...app },
      ds: { dataSources },
      rule: { rules },
    })) {
      this.write(`config/${name}.conf`, JSON.stringify(value, null, 2));
    }
  }

  /** `through` is a command that runs the rest of its arguments, such as a shell that sets a limit. */
  start(args, { through = [], env } = {}) {
    const outer = Object.entries(process.env).filter(([name]) => !name.startsWith('LOGBUDDY_'));
    const options = { cwd: this.dir, env: { ...Object.fromEntries(outer), ...this.env, ...env } };
    const run = new Run([...through, process.execPath, COMMAND, ...args], options);
    this.runs.push(run);
    return run;
  }

  /** Runs a command to its end: `{code, out, err}`. */
  async run(args, { input, ...options } = {}) {
    const run = this.start(args, options);
    run.child.stdin.end(input);
    await run.exit;
    return run;
  }

  /** The notifications that `replay` gives for a config and a log. */
  async replay(config, content, flags = []) {
    await this.configure(config);
    const { code, out, err } = await this.run(['replay', '--json', ...flags, this.write('input.log', content)]);
    if (code !== 0) throw new Error(`replay exited with ${code}: ${err}`);
    return jsonLines(out);
  }

  async up(options) {
    const run = this.start(['up'], options);
    await this.ready(run);
    return run;
  }

  ready(...runs) {
    return until('the services to start', async () => {
      for (const { code, err } of runs) if (code !== undefined) throw new Error(`exited with ${code}: ${err}`);
      return (
        (await this.api('/spark/list-queries')).status === 200 && (await this.api('/api/v1/status')).status === 200
      );
    });
  }

  /** A request to the control panel, with the token if there is one. */
  api(route, options = {}) {
    const token = this.env.LOGBUDDY_TOKEN && { authorization: `Bearer ${this.env.LOGBUDDY_TOKEN}` };
    return call(this.ports.gateway, route, { ...options, headers: { ...token, ...options.headers } });
  }

  /** A source's status; undefined while a service is down. */
  async status(name = 'app') {
    return (await this.api('/api/v1/status')).json?.sources?.find((source) => source.name === name);
  }

  committed(count, name = 'app') {
    return until(`${count} records to be committed`, async () => (await this.status(name))?.read >= count);
  }

  /** Waits until so many records are committed and nothing is left to send, so that no more notifications can come. */
  async settled(count, name) {
    await this.committed(count, name);
    await until('an empty outbox', async () => (await this.api('/api/v1/status')).json?.deliveries?.pending === 0);
  }

  async hook(answer = () => 200, port = 0) {
    const hook = new Hook(answer);
    this.#hooks.push(hook);
    await once(hook.server.listen(port, '127.0.0.1'), 'listening');
    hook.url = `http://127.0.0.1:${hook.server.address().port}/hook`;
    return hook;
  }

  async close() {
    await Promise.all(this.runs.map((run) => run.kill()));
    for (const { server } of this.#hooks) server.close().closeAllConnections();
    fs.rmSync(this.dir, { recursive: true, force: true });
  }
}
