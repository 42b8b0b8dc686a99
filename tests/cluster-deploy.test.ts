// No Docker engine or Kubernetes is needed: each container's config is loaded with the variables that it would get.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { loadAppConfig, loadConfig } from '../packages/config/src/index.ts';
import { dockerCompose, resolvedServices } from './support/compose.ts';
import { ROOT, test } from './support/index.ts';

const appOf = (command, dir, env) =>
  command === 'rules' ? loadConfig(dir, { env, sends: true }).app : loadAppConfig(dir, env);

test.skipIf(!dockerCompose)("the Compose profile's members find each other and the store", ({ lab }) => {
  const services = resolvedServices(lab);
  const members = Object.values(services).filter(({ profiles, image }) => profiles && image === 'logbuddy');
  expect(members).toHaveLength(3);
  for (const { command, environment } of members) {
    const app = appOf(command[0], `${ROOT}/config`, environment);
    expect(services[app.grpcSettings.serverHost]).toMatchObject({ command: ['rules'], deploy: { replicas: 2 } });
    expect(services[app.ingestHost]).toMatchObject({ command: ['ingest'], deploy: { replicas: 2 } });
    if (command[0] !== 'rules') continue;
    const { hostname, username } = new URL(app.store);
    expect(services[hostname].environment).toEqual({
      POSTGRES_USER: username,
      POSTGRES_PASSWORD: environment.PGPASSWORD,
    });
  }
});

test("the Kubernetes manifests' services lead to the ports that the config sets", () => {
  const dir = `${ROOT}/deploy/kubernetes/cluster`;
  const read = (file) => parseAllDocuments(readFileSync(`${dir}/${file}`, 'utf8')).map((one) => one.toJS());
  const objects = read('kustomization.yaml')[0].resources.flatMap(read);
  const pods = objects.filter(({ kind }) => kind === 'Deployment').map(({ spec }) => spec.template);
  const behind = (host) => {
    const { selector, ports } = objects.find(({ kind, metadata }) => kind === 'Service' && metadata.name === host).spec;
    const pod = pods.find(({ metadata }) => JSON.stringify(metadata.labels) === JSON.stringify(selector));
    return [pod.spec.containers[0].args[0], ...ports.map(({ port }) => port)];
  };
  const values = {
    POD_IP: '127.0.0.1',
    LOGBUDDY_STORE: 'postgres://localhost/x',
    LOGBUDDY_WEBHOOK_URL: 'http://localhost/',
  };
  expect(pods).toHaveLength(3);
  for (const { args, env } of pods.map(({ spec }) => spec.containers[0])) {
    const app = appOf(
      args[0],
      `${dir}/config`,
      Object.fromEntries(env.map(({ name }) => [name, values[name] ?? 'secret'])),
    );
    expect(behind(app.grpcSettings.serverHost)).toEqual([
      'rules',
      app.controlPanelServerPort,
      app.grpcSettings.serverPort,
    ]);
    expect(behind(app.ingestHost)).toEqual(['ingest', app.serverPort]);
    expect(behind('logbuddy-control-panel')).toEqual(['control-panel', app.gatewayPort]);
  }
});
