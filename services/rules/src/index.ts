import type { Config } from '@logbuddy/config';
import { addOpenApiRoute, createHttpServer, listen, type Service, type Surroundings } from '@logbuddy/server';
import { startGrpcServer } from './grpc/server.ts';
import { addActivityRoutes } from './http/activity.ts';
import { addAlertRoutes } from './http/alerts.ts';
import { addControlRoutes } from './http/control.ts';
import { addDeliveryRoutes } from './http/deliveries.ts';
import { addEventsRoute } from './http/events.ts';
import { addSilenceRoutes } from './http/silences.ts';
import { addStatusRoute } from './http/status.ts';
import { addWorkbenchRoutes } from './http/workbench.ts';
import { addServiceMetrics } from './metrics.ts';
import { Observer } from './observer.ts';
import { RuleService } from './rule-service.ts';
import { SqliteStore } from './store/sqlite.ts';

export async function startRules(
  around: Surroundings,
  options: { config: Config; loadConfig(): Config; dataDir: string },
): Promise<Service> {
  const { app, log } = around;
  const store = new SqliteStore(options.dataDir);
  const service = await RuleService.start({ ...options, observer: new Observer(around), store, log });
  const grpcServer = await startGrpcServer(service, around);

  const server = createHttpServer(around);
  addServiceMetrics(around.metrics, service);
  addOpenApiRoute(server, () => import('./http/reference.ts'));
  addControlRoutes(server, service);
  addStatusRoute(server, service);
  addAlertRoutes(server, store);
  addEventsRoute(server, service);
  addActivityRoutes(server, service);
  const closeWorkbench = addWorkbenchRoutes(server, service, around);
  addDeliveryRoutes(server, store.outbox, service.dispatcher);
  addSilenceRoutes(server, service.dispatcher.silences);
  await listen(server, around, 'controlPanelServerPort');
  log.info(
    { port: app.controlPanelServerPort, grpcPort: app.grpcSettings.serverPort, data: options.dataDir },
    'listening',
  );

  return {
    reload: () => service.reload(),
    async stop() {
      grpcServer.forceShutdown();
      await server.close();
      await closeWorkbench();
      await service.stop();
      await store.close();
    },
  };
}
