// kinesalite on loopback, with dummy keys.
import { Kinesis } from '@aws-sdk/client-kinesis';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import kinesalite from 'kinesalite';
import { openDoor } from '../door.mjs';
import { until } from '../lab.mjs';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
const credentials = { accessKeyId: 'dummy', secretAccessKey: 'dummy-secret' };

/** `intercept(operation)` may return the `[status, body]` to answer with instead. */
export async function startKinesis() {
  const server = kinesalite({ createStreamMs: 0, updateStreamMs: 0, deleteStreamMs: 0, shardLimit: 50 });
  const [serve] = server.listeners('request');
  server.removeAllListeners('request').on('request', (request, response) => {
    const [status, body] = stream.intercept?.(request.headers['x-amz-target'].split('.')[1]) ?? [];
    response.on('finish', () => {
      stream.servedBytes += Number(response.getHeader('content-length') ?? 0);
    });
    if (!status) return serve(request, response);
    response.writeHead(status, { 'content-type': 'application/x-amz-json-1.1' }).end(JSON.stringify(body));
  });
  const door = await openDoor(server);
  const endpoint = `http://127.0.0.1:${door.port}`;
  const client = new Kinesis({ endpoint, region: 'us-east-1', credentials, requestHandler: new NodeHttpHandler() });
  const StreamName = 'logs';
  const status = () =>
    client.describeStreamSummary({ StreamName }).then(
      (answer) => answer.StreamDescriptionSummary.StreamStatus,
      () => 'GONE',
    );
  const stream = {
    ...door,
    servedBytes: 0,
    pathInfo: (options) => ({
      platform: 'KINESIS',
      location: StreamName,
      options: {
        'kinesis.endpointUrl': endpoint,
        'kinesis.region': 'us-east-1',
        'kinesis.awsAccessKeyId': credentials.accessKeyId,
        'kinesis.awsSecretKey': credentials.secretAccessKey,
        'kinesis.getRecords.fetchIntervalMs': 200,
        ...options,
      },
    }),
    /** Creates, splits, merges or deletes, and waits for that to take effect. */
    async change(operation, input) {
      await client[operation]({ StreamName, ...input });
      const wanted = operation === 'deleteStream' ? 'GONE' : 'ACTIVE';
      await until(`the stream to be ${wanted}`, async () => (await status()) === wanted);
    },
    put: (records, keyOf = (i) => `key-${i}`) =>
      client.putRecords({
        StreamName,
        Records: records.map((record, i) => ({ Data: Buffer.from(record), PartitionKey: keyOf(i) })),
      }),
  };
  return stream;
}
