// Neither systemd nor Kubernetes runs here: their files are checked, and their commands run as plain processes.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { error, errorsTo } from './support/errors.ts';
import { COMMAND, call, findProgram, lines, ROOT, range, test, until } from './support/index.ts';

const analyze = findProgram('systemd-analyze', 'systemd');
const read = (name) => readFileSync(`${ROOT}/deploy/${name}`, 'utf8');
const unit = read('systemd/logbuddy.service');
const valuesOf = (key) => Array.from(unit.matchAll(new RegExp(`^${key}=(.*)`, 'gm')), ([, value]) => value.split(' '));

test.skipIf(!analyze)('systemd finds nothing wrong with the unit', ({ lab }) => {
  const file = lab.write('logbuddy.service', unit.replace(/^(Exec\w+)=logbuddy/gm, `$1=${COMMAND}`));
  const { status, stdout, stderr } = spawnSync(analyze, ['verify', file], { encoding: 'utf8' });
  // An unknown key is only a warning. Those about this machine's other units are not ours.
  expect([status, `${stdout}${stderr}`.match(/.*logbuddy.*/g)]).toEqual([0, null]);
});

test("the unit's commands start it, refuse a wrong config, reload and stop", async ({ lab }) => {
  const hook = await lab.hook();
  const [[state]] = valuesOf('StateDirectory');
  const places = { '/etc/logbuddy': lab.path('etc'), [`/var/lib/${state}`]: lab.path('state') };
  for (const [name, path] of valuesOf('Environment')[0].map((pair) => pair.split('='))) lab.env[name] = places[path];
  expect(Object.values(lab.env)).toEqual(Object.values(places));
  const configure = (config) =>
    lab.configure(config).then(() => cpSync(lab.path('config'), lab.path('etc'), { recursive: true }));
  await configure({});
  const run = lab.start(valuesOf('ExecStart')[0].slice(1));
  await lab.ready(run);

  const [[, ...check], [, signal]] = valuesOf('ExecReload');
  lab.write('etc/rule.conf', 'rules: { broken: {} }');
  expect((await lab.run(check)).code).toBe(2);
  await configure(errorsTo(hook));
  expect((await lab.run(check)).code).toBe(0);
  run.child.kill(signal.replace('-', 'SIG'));
  await until('the reload', () => run.err.includes('the config was reloaded'));
  lab.log(error('after the reload'));
  await hook.received(1);
  expect(await run.stop()).toBe(0);
});

test("the single pod's command, config and secrets pass its probes and raise an alert", async ({ lab }) => {
  const here = 'kubernetes/single';
  const { resources, configMapGenerator } = parse(read(`${here}/kustomization.yaml`));
  const [set, service] = parseAllDocuments(read(`${here}/${resources[0]}`)).map((document) => document.toJS());
  const { metadata, spec: pod } = set.spec.template;
  const [{ args, env, ports, volumeMounts, startupProbe, livenessProbe }] = pod.containers;
  expect([service.spec.selector, set.spec.selector.matchLabels]).toEqual([metadata.labels, metadata.labels]);
  expect(service.spec.ports).toEqual(ports.map(({ name, containerPort }) => ({ name, port: containerPort })));
  const volumes = [...pod.volumes, ...set.spec.volumeClaimTemplates.map(({ metadata }) => metadata)];
  expect(volumeMounts.map(({ name }) => name).sort()).toEqual(volumes.map(({ name }) => name).sort());

  // The lab's ports and loopback stand in for the pod's own network.
  await lab.configure({});
  const listeners = parse(readFileSync(lab.path('config/app.conf'), 'utf8'));
  const local = { 8000: lab.ports.gateway, 8081: lab.ports.ingest };
  const portOf = (name) => local[ports.find((port) => port.name === name).containerPort];
  const [{ name: map, files }] = configMapGenerator;
  const { mountPath } = volumeMounts.find(
    ({ name }) => name === volumes.find((one) => one.configMap?.name === map).name,
  );
  for (const file of files) {
    const value = parse(read(`${here}/${file}`));
    if (file.endsWith('app.conf')) {
      expect(value.bindHost).toBe('0.0.0.0');
      Object.assign(value, listeners, { bindHost: '127.0.0.1' });
    }
    lab.write(`.${mountPath}/${file.split('/').at(-1)}`, JSON.stringify(value));
  }
  const hook = await lab.hook();
  const secret = { token: 'the-token', 'ingest-token': 'the-ingest-token', webhook: hook.url };
  for (const { name, valueFrom } of env) lab.env[name] = secret[valueFrom.secretKeyRef.key];
  const run = lab.start(args.map((arg) => arg.replace(/^\//, `${lab.dir}/`)));
  await lab.ready(run);

  for (const { httpGet } of [startupProbe, livenessProbe])
    expect((await call(portOf(httpGet.port), httpGet.path, { headers: { host: '10.1.2.3:8000' } })).status).toBe(200);
  const post = {
    method: 'POST',
    headers: { host: 'logbuddy:8081', authorization: 'Bearer the-ingest-token' },
    body: lines(range(5).map((i) => error(`failure ${i}`))),
  };
  await until('the source', async () => (await call(portOf('ingest'), '/ingest/app', post)).status === 204);
  expect(await hook.received(1)).toMatchObject([{ alertName: 'error-burst' }]);
  expect(await run.stop()).toBe(0);
});
