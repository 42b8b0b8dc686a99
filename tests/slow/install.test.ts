// Installs as a user would, outside the checkout. Both tests need the npm registry.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { call, lockUsualPorts, ROOT, test, until } from '../support/index.ts';

const SLOW = { timeout: 300_000 };
// What "npm test" adds to the environment would lead back to the checkout.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(?:NODE_|GIT_|LOGBUDDY_)/.test(name))),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
};
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env });

/** Packing builds, which must not touch the dist/ that other tests are running. */
function copyOfCheckout(lab) {
  const isSource = (path) =>
    basename(path) !== 'node_modules' && !/^(?:\.git|dist|data|logs)$/.test(relative(ROOT, path));
  cpSync(ROOT, lab.path('source'), { recursive: true, filter: isSource });
  return lab.path('source');
}

async function installAndTry(lab, from) {
  lab.write('user/package.json', '{}');
  await run(lab.path('user'), 'npm', 'install', '--no-audit', '--no-fund', from);
  const modules = lab.path('user/node_modules');
  expect(readdirSync(modules).length).toBeLessThan(30);
  expect(readdirSync(`${modules}/logbuddy`)).toEqual(expect.arrayContaining(['LICENSE', 'deploy', 'schemas']));
  const licences = readFileSync(`${modules}/logbuddy/dist/LICENSES.txt`, 'utf8');
  for (const name of ['fastify', '@grpc/grpc-js', 'preact']) expect(licences).toContain(`\n${name} `);

  const unlock = await lockUsualPorts();
  const demo = spawn(`${modules}/.bin/logbuddy`, ['demo'], { cwd: lab.dir, env });
  const exit = once(demo, 'close');
  try {
    let printed = '';
    for (const stream of [demo.stdout, demo.stderr])
      stream.on('data', (text) => {
        printed += text;
      });
    await until('the first alert', () => printed.includes('FIRING') || demo.exitCode !== null).finally(unlock);
    expect(printed).toContain('FIRING');
    const port = /localhost:(\d+)/.exec(printed)[1];
    expect((await call(port, '/')).text).toContain('console.js');
    for (const route of ['/console.js', '/styles.css', '/docs', '/metrics'])
      expect((await call(port, route)).status, route).toBe(200);
    // This runs in a thread, with a script of its own, and the regex needs the one library that loads by require().
    const draft = { rules: { risky: { check: { field: 'message', matches: '(a+)+b' } } } };
    const body = { source: 'app-logs', draft, lines: '{"message":"aab"}\n' };
    expect((await call(port, '/api/v1/backtest', { method: 'POST', body })).json.rules).toMatchObject([{ matches: 1 }]);
  } finally {
    demo.kill();
  }
  expect(await exit).toEqual([0, null]);
}

test('installed from npm pack, the demo alerts and serves its console', SLOW, async ({ lab }) => {
  const source = copyOfCheckout(lab);
  const [{ filename, size }] = JSON.parse((await run(source, 'npm', 'pack', '--json')).stdout);
  expect(size).toBeLessThan(3_000_000);
  await installAndTry(lab, `${source}/${filename}`);
});

test('installed from a git URL, it does the same', SLOW, async ({ lab }) => {
  const source = copyOfCheckout(lab);
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false'].flatMap((one) => [
    '-c',
    one,
  ]);
  for (const args of [['init'], ['add', '.'], [...settings, 'commit', '-qm', 'A copy']])
    await run(source, 'git', ...args);
  await installAndTry(lab, `git+${pathToFileURL(source)}`);
});
