// S3's paging and errors, as its API reference describes them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { faultsOf } from '../../../../tests/support/brokers/follow.ts';
import { MissingFile } from '../../src/tables/errors.ts';
import { s3Storage } from '../../src/tables/storage/s3.ts';

const page = (content) => [200, `<ListBucketResult><Name>lake</Name>${content}</ListBucketResult>`];
const more = (token) => `<IsTruncated>true</IsTruncated><NextContinuationToken>${token}</NextContinuationToken>`;
const LAST = '<IsTruncated>false</IsTruncated>';
const file = (name) => `<Contents><Key>t/${name}</Key></Contents>`;
const refusal = (status, code) => [status, `<Error><Code>${code}</Code><Message>No.</Message></Error>`];

/** A server that gives these answers in turn, and the last one from then on. */
async function answering(...answers) {
  const env = { AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy', AWS_EC2_METADATA_DISABLED: 'true' };
  for (const [name, value] of Object.entries({ ...env, AWS_PROFILE: undefined })) vi.stubEnv(name, value);
  const queries = [];
  const server = createServer((request, response) => {
    const [status, body] = answers[queries.length] ?? answers.at(-1);
    queries.push(Object.fromEntries(new URL(request.url, 'http://s3').searchParams));
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const storage = s3Storage({ endpointUrl: `http://127.0.0.1:${server.address().port}` });
  onTestFinished(() => {
    storage.close();
    server.close();
    vi.unstubAllEnvs();
  });
  return { storage, queries };
}

test('a listing goes on through an empty page and a SlowDown, until a page says that it is the last', async () => {
  const { storage, queries } = await answering(
    page(file('') + file('b&amp;c') + more('1+/=')),
    page(more('2')),
    refusal(503, 'SlowDown'),
    page(`${file('d')}<CommonPrefixes><Prefix>t/day=1/</Prefix></CommonPrefixes>${LAST}`),
  );
  expect(await storage.list('s3://lake/t', { after: 'a' })).toEqual({ files: ['b&c', 'd'], folders: ['day=1'] });
  expect(queries.map((query) => query['continuation-token'] ?? query['start-after'])).toEqual([
    't/a',
    '1+/=',
    '2',
    '2',
  ]);
});

test.each([
  ['is cut off with no token', page(`${file('a')}<IsTruncated>true</IsTruncated>`), /cut off/],
  ['repeats its token', page(file('a') + more('1')), /cut off/],
  ['has no body', [200, ''], /not a listing/],
  ["is a proxy's page", [200, '<html><body>Sign in</body></html>'], /not a listing/],
  ['is of a missing bucket', refusal(404, 'NoSuchBucket'), /HTTP 404 NoSuchBucket: No\.$/],
])('a listing that %s is an error', async (_, answer, reason) => {
  await expect((await answering(answer)).storage.list('s3://lake/t')).rejects.toThrow(reason);
});

test('only a missing key counts as a missing file, and a refusal says what to check', async () => {
  const [path, advice] = ['s3://lake/t/a', /HTTP 403.*allow s3:GetObject and s3:ListBucket$/];
  const missing = (await answering(refusal(404, 'NoSuchKey'))).storage;
  const denied = (await answering(refusal(403, 'AccessDenied'))).storage;
  for (const call of ['read', 'stat']) {
    await expect(missing[call](path)).rejects.toThrow(MissingFile);
    await expect(denied[call](path)).rejects.toThrow(advice);
  }
  const archived = (await answering(refusal(403, 'InvalidObjectState'))).storage;
  await expect(archived.read(path)).rejects.toThrow(/HTTP 403 InvalidObjectState: No\.$/);
});

test('a server that ignores the range is an error', async () => {
  const { storage } = await answering([200, 'the whole file']);
  await expect(storage.read('s3://lake/t/a', [4, 9])).rejects.toThrow('14 bytes came in place of 5');
});

test('a directory bucket is refused in the config', () => {
  const pathInfo = { platform: 'DELTA', location: 's3://lake--usw2-az1--x-s3/t' };
  expect(faultsOf(pathInfo)).toEqual([expect.stringContaining('directory bucket')]);
});
