// Several rule and ingest services in one lab: one config, and ports of their own from the environment.
import { call, freePort, until } from './lab.mjs';

const variable = (name) => `\${${name}}`;

export class Cluster {
  /** Those that run and are not frozen. */
  members = [];
  /** For every call to a member. */
  callOptions = {};

  constructor(lab, store) {
    this.lab = lab;
    this.store = store;
  }

  /** As `Lab.configure`. */
  configure(config) {
    const app = {
      store: variable('STORE'),
      serverPort: variable('INGEST_PORT'),
      controlPanelServerPort: variable('RULES_PORT'),
      gatewayPort: variable('GATEWAY_PORT'),
      grpcSettings: { serverPort: variable('GRPC_PORT') },
    };
    return this.lab.configure({ ...config, app: { ...app, ...config.app } });
  }

  all(kind) {
    return this.members.filter((member) => member.kind === kind);
  }

  /** Any kind but `rules` is pointed at the `rules` and `ingest` given, or else at the first of each. */
  async add(kind, { rules = this.all('rules')[0], ingest = this.all('ingest')[0], args = [], port, env: more } = {}) {
    port ??= await freePort();
    const grpc = kind === 'rules' ? await freePort() : rules.ports.grpc;
    const ports = { rules: rules?.port, ingest: ingest?.port, [kind]: port, grpc };
    const env = {
      INGEST_PORT: ports.ingest ?? 1,
      RULES_PORT: ports.rules,
      GATEWAY_PORT: port,
      GRPC_PORT: grpc,
      ...more,
    };
    // Only a rule service is given the store's password.
    if (kind === 'rules') env.STORE = this.store;
    const member = {
      ...{ kind, port, ports, address: `127.0.0.1:${kind === 'rules' ? grpc : port}` },
      api: (route, options) => call(port, route, { ...this.callOptions, ...options }),
      start: async () => {
        member.run = this.lab.start([kind, ...args], { env });
        await until(`the ${kind} service`, () => {
          if (member.run.code !== undefined) throw new Error(`${kind} exited: ${member.run.err}`);
          return member.run.err.includes('"listening"');
        });
        this.members.push(member);
        return member;
      },
      signal: (name) => {
        this.members = this.members.filter((other) => other !== member);
        if (name === 'SIGCONT') this.members.push(member);
        member.run.child.kill(name);
      },
    };
    return member.start();
  }

  at(address) {
    return this.members.find((member) => member.address === address);
  }

  async status(through = this.all('rules')[0]) {
    return (await through.api('/api/v1/status')).json;
  }

  async source(name = 'app', through = undefined) {
    return (await this.status(through))?.sources?.find((source) => source.name === name);
  }

  /** Waits until every rule service sees just today's members, and all sources running and evenly spread. */
  async formed() {
    const isFormed = ({ cluster, sources } = {}) => {
      const loads = this.all('rules').map(
        ({ address }) => sources?.filter((one) => one.ruleService === address).length,
      );
      return (
        cluster?.ruleServices.length === loads.length &&
        cluster.ruleServices.some(({ delivers }) => delivers) &&
        cluster.ingestServices.length === this.all('ingest').length &&
        Math.max(...loads) - Math.min(...loads) <= 1 &&
        sources.every(
          ({ state, platform, readers, ruleService }) =>
            state === 'running' &&
            this.at(ruleService) &&
            readers.every((reader) => this.at(reader)) &&
            readers.length === (platform === 'KAFKA' ? cluster.ingestServices.length : 1),
        )
      );
    };
    await until('the cluster to form', async () =>
      (await Promise.all(this.all('rules').map((member) => this.status(member)))).every(isFormed),
    );
  }

  async sender() {
    return this.at((await this.status()).cluster.ruleServices.find(({ delivers }) => delivers).address);
  }

  /** As `Lab.settled`. */
  async settled(count, name) {
    await until(`${count} records to be committed`, async () => (await this.source(name))?.read >= count);
    await until('an empty outbox', async () => (await this.status())?.deliveries?.pending === 0);
  }
}
