import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shippedFile } from '@logbuddy/base';
import { runUntil, SERVICE_NAMES, startServices } from '../services.ts';
import { tell } from '../terminal/output.ts';
import { stopSignal } from '../terminal/signals.ts';
import { startReceiver } from './receiver.ts';
import { writeSampleLog } from './sample-log.ts';

const HOST = '127.0.0.1';
/** The variables of the sample config. */
const USUAL_PORTS = {
  LOGBUDDY_PORT: 8000,
  LOGBUDDY_RULES_PORT: 8080,
  LOGBUDDY_INGEST_PORT: 8081,
  LOGBUDDY_GRPC_PORT: 9090,
};

/** The usual port, or any other where that is taken. */
async function freePort(usual: number): Promise<number> {
  const server = createServer();
  await once(server.listen(usual, HOST), 'listening').catch(() => once(server.listen(0, HOST), 'listening'));
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function demo(): Promise<void> {
  const stopping = stopSignal();
  const dir = mkdtempSync(join(tmpdir(), 'logbuddy-demo-'));
  process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
  const [configDir, log] = [join(dir, 'config'), join(dir, 'logs/app.log')];
  for (const name of ['app.conf', 'ds.conf', 'rule.conf']) cpSync(shippedFile(`config/${name}`), join(configDir, name));

  const receiver = await startReceiver({ host: HOST, port: 0 });
  const env: Record<string, string> = {
    LOGBUDDY_LOG_LEVEL: process.env.LOGBUDDY_LOG_LEVEL ?? 'warn',
    LOGBUDDY_WEBHOOK_URL: `http://${HOST}:${(receiver.address() as AddressInfo).port}/webhook`,
  };
  for (const [name, usual] of Object.entries(USUAL_PORTS)) env[name] = String(await freePort(usual));
  const services = await startServices(SERVICE_NAMES, { configDir, dataDir: join(dir, 'data'), env });

  const url = `http://localhost:${env.LOGBUDDY_PORT}`;
  tell(
    `LogBuddy is watching a sample log. Open its console at ${url}`,
    '',
    `  curl ${url}/api/v1/status`,
    `  curl ${url}/api/v1/alerts`,
    `  echo '{"level":"FATAL","message":"out of memory"}' >> ${log}`,
    `  curl ${url}/spark/reload-settings     # after a change in ${configDir}`,
    '',
    'Alerts appear below as the webhook gets them. Ctrl-C stops the demo and deletes its files.',
    '',
  );
  await Promise.all([writeSampleLog(log, stopping), runUntil(stopping, Promise.resolve(services))]);
}
