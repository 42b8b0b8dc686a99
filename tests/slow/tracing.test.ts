import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { startCollector } from '../support/collector.ts';
import { error, errorsTo } from '../support/errors.ts';
import { test, until } from '../support/index.ts';

test.for(['http/protobuf', 'http/json'])(
  'one trace in %s follows an epoch from ingest to rules, and to each attempt to deliver',
  async (protocol, { lab }) => {
    const collector = await startCollector();
    const hook = await lab.hook(() => (hook.calls.length === 0 ? 503 : 200));
    lab.env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: protocol === 'http/json' ? protocol : '',
      OTEL_EXPORTER_OTLP_HEADERS: 'x-key=abc',
      OTEL_RESOURCE_ATTRIBUTES: 'team=sre',
      // Only a stop sends them.
      OTEL_BSP_SCHEDULE_DELAY: '600000',
    };
    await lab.configure(errorsTo(hook));
    lab.log(error('private words'));
    const runs = ['ingest', 'rules'].map((name) => lab.start([name]));
    const [{ id }] = await hook.received(1);
    for (const run of runs) expect(await run.stop()).toBe(0);

    const { spans, requests } = collector;
    expect(spans.map(({ name }) => name)).toEqual(['epoch', 'commit', 'deliver', 'deliver']);
    const [epoch, commit, failed, sent] = spans;
    expect(epoch).toMatchObject({ 'service.name': 'logbuddy-ingest', 'logbuddy.source': 'app', 'logbuddy.records': 1 });
    const under = ({ traceId, spanId }) => ({ traceId, parentSpanId: spanId, 'service.name': 'logbuddy-rules' });
    expect(commit).toMatchObject({ ...under(epoch), 'logbuddy.notifications': 1, team: 'sre' });
    expect(failed).toMatchObject({ ...under(commit), 'logbuddy.result': 'retry', status: { code: 2 } });
    expect(sent).toMatchObject({ ...under(commit), 'logbuddy.result': 'sent', 'logbuddy.notification.id': id });
    for (const request of requests) {
      expect(request).toMatchObject({ url: '/v1/traces', headers: { 'x-key': 'abc' } });
      expect(request.headers['content-type']).toContain(protocol.slice(5));
      expect(request.text).not.toMatch(/private words|\/hook/);
    }
  },
);

test('a collector that refuses is logged, and holds up neither alerts nor a stop', async ({ lab }) => {
  const collector = await startCollector(400);
  const hook = await lab.hook();
  await lab.configure(errorsTo(hook));
  const run = await lab.up({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_BSP_SCHEDULE_DELAY: '10' } });
  lab.log(error('one'));
  await until('the warning', () => run.err.includes('traces cannot be sent'));
  lab.log(error('two'));
  await hook.received(2);
  expect(await run.stop()).toBe(0);
});

test("with no collector that it can use, it runs on and does not load OpenTelemetry's SDK", async ({ lab }) => {
  const { url } = await startCollector();
  await lab.configure({});
  const hooks = lab.write(
    'hooks.cjs',
    `const vm = require('node:vm');
    vm.Script = class extends vm.Script {
      constructor(source, options) {
        super(source, options);
        require('node:fs').appendFileSync(process.env.LOADED, source);
      }
    };`,
  );
  const loaded = lab.path('loaded');
  for (const [env, isLoaded, warning] of [
    [{}, false],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, false, 'must be http/protobuf'],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: url.replace('http://', '') }, false, 'must be an http://'],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: url }, true],
  ]) {
    lab.write('loaded', '');
    const run = await lab.up({ env: { ...env, LOADED: loaded, NODE_OPTIONS: `--require=${hooks}` } });
    await run.stop();
    // prom-client brings OpenTelemetry's small API package, so the mark is one that only the SDK has.
    expect(readFileSync(loaded, 'utf8').includes('OTEL_BSP_SCHEDULE_DELAY')).toBe(isLoaded);
    if (warning) expect(run.err).toContain(warning);
  }
});
