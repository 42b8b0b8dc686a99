import { once } from 'node:events';
import { ConfigError, type Environment, loadAppConfig, loadConfigAndImports } from '@logbuddy/config';
import {
  createLogger,
  Metrics,
  rereadTokens,
  type Service,
  type ServiceContext,
  startTracer,
  surroundingsOf,
  type Tracer,
} from '@logbuddy/server';
import { collectBeforeReload } from './garbage.ts';
import { runOnce, tuneV8 } from './v8.ts';

/** In the order in which they start. They stop in the opposite one, so that the last epochs are still committed. */
export const SERVICE_NAMES = ['rules', 'ingest', 'control-panel'] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

export interface Launch {
  configDir: string;
  dataDir: string;
  env: Environment;
}

/** Starts services in this process, as one. */
export async function startServices(
  names: readonly ServiceName[],
  { configDir, dataDir, env }: Launch,
): Promise<Service> {
  const load = () => loadConfigAndImports(configDir, { env, sends: true, dataDir, run: runOnce });
  const config = names.includes('rules') ? await load() : undefined;
  const app = config?.app ?? loadAppConfig(configDir, env);
  const shared = surroundingsOf(app, env, createLogger(env), names.length === SERVICE_NAMES.length && !app.store);
  const usable = <T extends { app: typeof app }>(loaded: T) => {
    const fault = shared.access.faultOf(loaded.app.tokens);
    if (fault) throw new ConfigError(configDir, [fault]);
    return loaded;
  };
  // A rule service gives its process the tokens of each reload.
  const loadTokens = () => usable({ app: loadAppConfig(configDir, env) }).app.tokens;
  if (!config) shared.access.follow(rereadTokens(app.tokens, loadTokens, shared.log));
  const starts: Record<ServiceName, (context: ServiceContext) => Promise<Service>> = {
    rules: async (context) =>
      (await import('@logbuddy/rules')).startRules(context, {
        config: config!,
        async loadConfig() {
          collectBeforeReload(config!);
          return usable(await load());
        },
        dataDir,
      }),
    ingest: async (context) => (await import('@logbuddy/ingest')).startIngest(context),
    'control-panel': async (context) => (await import('@logbuddy/control-panel')).startControlPanel(context),
  };
  const started: Service[] = [];
  const tracers: Tracer[] = [];
  const stop = async () => {
    for (const service of started.toReversed()) await service.stop();
    await Promise.all(tracers.map((tracer) => tracer.stop()));
  };
  try {
    for (const name of names) {
      const log = shared.log.child({ service: name });
      const tracer = name === 'control-panel' ? undefined : await startTracer(name, env, log);
      if (tracer) tracers.push(tracer);
      started.push(await starts[name]({ ...shared, log, metrics: new Metrics(name), tracer }));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  tuneV8('service');
  // One reload reaches every service.
  const reload = async () =>
    started[0]?.reload?.().catch((error) => shared.log.error({ err: error }, 'the config was not reloaded'));
  return { stop, reload };
}

/** Runs until `stopping` is aborted, and reloads on SIGHUP. */
export async function runUntil(stopping: AbortSignal, starting: Promise<Service>): Promise<void> {
  process.on('SIGHUP', () => void starting.then((service) => stopping.aborted || service.reload?.()));
  const service = await starting;
  if (!stopping.aborted) await once(stopping, 'abort');
  await service.stop();
}
