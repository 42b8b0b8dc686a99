import { connect, stream } from '../support/grpc.ts';
import { call, freePort, lines, until } from '../support/index.ts';
import { counted, lineServer, sendDatagrams, sendStream } from '../support/senders.ts';
import { endToEndContract } from '../support/source-contract.ts';

const LIVE = { live: true };
/** For a platform that cannot be held back, or whose records never pass through the ingest service. */
const LIGHT = { live: true, backlogMegabytes: 0.01 };

endToEndContract(
  'SOCKET',
  async () => {
    const { port, produce, close, listen } = await lineServer();
    const outage = () => {
      close();
      return listen;
    };
    return { pathInfo: { platform: 'SOCKET', location: `127.0.0.1:${port}` }, produce, outage, close };
  },
  LIVE,
);

const syslog = (scheme, send) => async () => {
  const port = await freePort();
  const pathInfo = { platform: 'SYSLOG', location: `${scheme}://127.0.0.1:${port}` };
  return { pathInfo, produce: (records) => send(port, records) };
};
const sendCounted = (port, records) => sendStream(port, records.map(counted).join(''));
endToEndContract('SYSLOG over TCP', syslog('tcp', sendCounted), LIVE);
endToEndContract('SYSLOG over UDP', syslog('udp', sendDatagrams), LIGHT);

endToEndContract(
  'HTTP',
  (lab) => ({
    pathInfo: { platform: 'HTTP' },
    async produce(records) {
      const post = { method: 'POST', body: lines(records), headers: { connection: 'keep-alive' } };
      await until('a success', async () => (await call(lab.ports.ingest, '/ingest/app', post)).status === 204);
    },
  }),
  { live: true, backlogMegabytes: 16 },
);

endToEndContract(
  'GRPC',
  (lab) => ({
    pathInfo: { platform: 'GRPC' },
    async produce(records) {
      const logEntries = records.map((plainText) => ({ plainText, ...JSON.parse(plainText) }));
      await until('a success', async () => {
        const client = connect(lab);
        return (await stream(client, [{ dsName: 'app', logEntries }]).finally(() => client.close())).received;
      });
    },
  }),
  LIGHT,
);
