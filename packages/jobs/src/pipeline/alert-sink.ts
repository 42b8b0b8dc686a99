import { isObject } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { compileSource, loadTree } from '@logbuddy/config';
import { planOf, Replay } from '@logbuddy/engine';
import { resolveEndpoint } from '@logbuddy/notify';
import type { NodeContext, Step } from './node.ts';
import { SinkSender } from './sink-sender.ts';

/** Gives its events to one alert, by default one that fires at each, and sends the notifications. */
export function alertSink({ shared, node, name, source, slot, batchers, fault }: NodeContext): Step | undefined {
  const { args, endpoint: given, alert = {} } = node;
  if ((args === undefined) === (given === undefined)) {
    return void fault('needs either "args", a URL, or "endpoint", with the keys of an endpoint in app.conf');
  }
  if (!isObject(alert)) return void fault('must be keys and values', 'alert');
  const settings = { requiredRules: ['event'], ...alert, alertEndpoints: [given === undefined ? args : name] };
  // This source is only there to hold the alert. Its entries come from the tree.
  const { maxOutOfOrderMillis } = source;
  const holder = { path: '-', logFormat: { logType: 'TEXT' }, alertData: { [name]: settings }, maxOutOfOrderMillis };
  const config = loadTree(
    {
      app: given === undefined ? {} : { endpoints: { [name]: given } },
      ds: { dataSources: { [source.name]: holder } },
      rule: { rules: { event: { check: { field: 'plainText', exists: true } } } },
    },
    shared.dir,
    { env: shared.env, sends: true },
  );
  const faults = config.faults.filter(({ warning }) => !warning);
  for (const { path, message } of faults) {
    if (path[0] === 'app') fault(message, 'endpoint', ...path.slice(3));
    else if (path[5] === 'alertEndpoints') fault(/variable/.test(message) ? message : 'must be an http(s) URL', 'args');
    else fault(message, 'alert', ...path.slice(5));
  }
  if (faults.length > 0) return undefined;

  const loaded = config.sources.get(source.name)!.alertData[name];
  if (!loaded) return void fault('does not apply in a pipeline: take the node out', 'alert', 'enabled');
  const endpoint = resolveEndpoint(loaded.alertEndpoints[0]!, config.app)!;
  // An endpoint for people, such as chat, has a default cooldown. A webhook has none.
  if (alert.cooldownMillis === undefined) loaded.cooldownMillis = endpoint.repeatMillis;
  const { spec } = compileSource(config.sources.get(source.name)!, config.rules);
  const engine = new Replay(spec, { finite: !shared.follow });
  const { fields, ticks } = planOf(spec);
  const slots = fields.map(slot);
  const sender = new SinkSender(endpoint, 'field' in loaded ? String(loaded.field) : undefined, (reason) =>
    shared.tell(`${name}: ${reason}`),
  );
  const entries: Entry[] = [];
  batchers.push({
    ticks,
    flush: (epoch) => sender.deliver(engine.judge({ ...epoch, entries: entries.splice(0) })),
    async finish() {
      await sender.deliver(engine.finish());
      const { sent, lost } = sender;
      return lost > 0 ? `${name} could not deliver ${lost} of its ${sent + lost} notifications` : undefined;
    },
  });
  return { take: ({ time, values }) => entries.push({ time, values: slots.map((at) => values[at]) }) > 0 };
}
