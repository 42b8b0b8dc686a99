// Starts the rule service: its store, its sessions and delivery, and its gRPC and HTTP listeners.
import { messageOf } from '@logbuddy/base';
import type { Config } from '@logbuddy/config';
import {
  addOpenApiRoute,
  auditRoutes,
  createHttpServer,
  listen,
  type Service,
  type ServiceContext,
} from '@logbuddy/server';
import { startGrpcServer } from './grpc/server.ts';
import { addActivityRoutes } from './http/activity.ts';
import { addAlertRoutes } from './http/alerts.ts';
import { addBackupRoutes } from './http/backup.ts';
import { addControlRoutes } from './http/control.ts';
import { addDeliveryRoutes } from './http/deliveries.ts';
import { addEventsRoute } from './http/events.ts';
import { addIncidentRoutes } from './http/incidents.ts';
import { addPeopleRoutes } from './http/people.ts';
import { addSilenceRoutes } from './http/silences.ts';
import { addWorkbenchRoutes } from './http/workbench.ts';
import { addServiceMetrics } from './metrics.ts';
import { Observer } from './observer.ts';
import { RuleService } from './rule-service.ts';
import { Standalone } from './standalone.ts';
import { AuditLog } from './store/audit-log.ts';
import { Checkpoints } from './store/backup.ts';
import { Database } from './store/database.ts';
import { SqlStore } from './store/sql-store.ts';

export { backUp } from './store/backup.ts';

export async function startRules(
  context: ServiceContext,
  options: { config: Config; loadConfig(): Config | Promise<Config>; dataDir: string },
): Promise<Service> {
  const { app, log } = context;
  const { db, deployment } = app.store
    ? await (await import('./cluster/index.ts')).openCluster(context, options.dataDir)
    : { db: new Database(options.dataDir), deployment: new Standalone(log) };
  if (db instanceof Database) db.watch((trouble) => log.error(trouble));
  const store = new SqlStore(db);
  const service = await RuleService.start({ ...options, observer: new Observer(context), store, log, deployment });
  context.access.follow(() => service.config.app.tokens);
  const auditLog = new AuditLog(db, log);
  const grpcServer = await startGrpcServer(service, context, auditLog.record);

  const server = createHttpServer(context);
  addServiceMetrics(context.metrics, service);
  auditRoutes(server, auditLog.record);
  addOpenApiRoute(server);
  addControlRoutes(server, service);
  addPeopleRoutes(server, auditLog);
  addBackupRoutes(server, db instanceof Database ? new Checkpoints(db) : undefined);
  addIncidentRoutes(server, service);
  addAlertRoutes(server, service);
  addEventsRoute(server, service, context.access);
  addActivityRoutes(server, service);
  const closeWorkbench = addWorkbenchRoutes(server, service, context);
  addDeliveryRoutes(server, service);
  addSilenceRoutes(server, service);
  await listen(server, context, 'controlPanelServerPort');
  await deployment.join();
  log.info(
    {
      port: app.controlPanelServerPort,
      grpcPort: app.grpcSettings.serverPort,
      data: app.store ? undefined : options.dataDir,
    },
    'listening',
  );

  return {
    reload: () =>
      service
        .reload()
        .then(async ({ faults }) => {
          if (faults.length === 0) await auditLog.record({ by: 'SIGHUP', action: 'reload', target: '' });
        })
        .catch((error) => log.error({ reason: messageOf(error) }, 'the config was not reloaded')),
    async stop() {
      grpcServer.forceShutdown();
      await server.close();
      await closeWorkbench();
      await service.stop();
      await store.close();
    },
  };
}
