import { GetObjectCommand, HeadObjectCommand, ListObjectsV2Command, S3Client } from '@aws-sdk/client-s3';
import { messageOf } from '@logbuddy/base';
import { regionFromEnvironment, silenceSdkNotice } from '../../aws.ts';
import { asBuffer } from '../cells.ts';
import { MissingFile, TableError } from '../errors.ts';
import type { S3Options, Storage } from './storage.ts';

/** A request is given up after this long, and a second more for each 100 kB that it asks for. */
const TIMEOUT_MILLIS = 60_000;

/** The reason for a failed request, under S3's own name for it. */
function describe(error: unknown): string {
  const { name, $metadata } = error as Error & { $metadata?: { httpStatusCode?: number } };
  const status = $metadata?.httpStatusCode;
  if (!status) return messageOf(error);
  // The answer to a HEAD has no body, so the client makes up a name and a message.
  const isBare = /^(?:Unknown|\d+$)/.test(name);
  const advice =
    status === 403 && (isBare || name === 'AccessDenied')
      ? '; check the credentials, and that they allow s3:GetObject and s3:ListBucket'
      : '';
  return `HTTP ${status}${isBare ? '' : ` ${name}: ${messageOf(error)}`}${advice}`;
}

/** A table's files in S3. Credentials come from the AWS chain, and the client retries throttling and server errors. */
export function s3Storage({ endpointUrl, region }: S3Options, stopping?: AbortSignal): Storage {
  silenceSdkNotice();
  const client = new S3Client({
    endpoint: endpointUrl,
    forcePathStyle: endpointUrl !== undefined,
    region: region ?? regionFromEnvironment() ?? 'us-east-1',
    followRegionRedirects: true,
  });
  const requests = new Set<AbortController>();
  const abort = () => {
    for (const request of requests) request.abort();
  };
  stopping?.addEventListener('abort', abort);

  async function ask<T>(
    path: string,
    send: (place: { Bucket: string; Key: string }, options: { abortSignal: AbortSignal }) => Promise<T>,
    bytes = 0,
  ): Promise<T> {
    const [bucket, ...key] = path.slice('s3://'.length).split('/');
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), TIMEOUT_MILLIS + bytes / 100);
    requests.add(request);
    try {
      stopping?.throwIfAborted();
      return await send({ Bucket: bucket!, Key: key.join('/') }, { abortSignal: request.signal });
    } catch (error) {
      const { name } = error as Error;
      if (name === 'NoSuchKey' || name === 'NotFound') throw new MissingFile(path);
      const reason = request.signal.aborted ? 'no answer in time' : describe(error);
      throw new TableError(`cannot read ${path}: ${reason}`);
    } finally {
      clearTimeout(timer);
      requests.delete(request);
    }
  }

  return {
    read(path, range) {
      const length = range && range[1] - range[0];
      return ask(
        path,
        async (place, options) => {
          if (length === 0) return Buffer.alloc(0);
          const Range = range && `bytes=${range[0]}-${range[1] - 1}`;
          const { Body } = await client.send(new GetObjectCommand({ ...place, Range }), options);
          const bytes = asBuffer(await Body!.transformToByteArray());
          if (range && bytes.length !== length) throw new Error(`${bytes.length} bytes came in place of ${length}`);
          return bytes;
        },
        length ?? 32e6,
      );
    },

    async stat(path) {
      const head = await ask(path, (place, options) => client.send(new HeadObjectCommand(place), options));
      return { size: head.ContentLength!, stamp: head.ETag ?? String(head.LastModified) };
    },

    async list(folder, { prefix = '', after } = {}) {
      const [files, folders] = [[] as string[], [] as string[]];
      let ContinuationToken: string | undefined;
      do {
        await ask(`${folder}/`, async ({ Bucket, Key }, options) => {
          const StartAfter = after && !ContinuationToken ? Key + after : undefined;
          const query = { Bucket, Prefix: Key + prefix, Delimiter: '/', StartAfter, ContinuationToken };
          const page = await client.send(new ListObjectsV2Command(query), options);
          // Taking part of a listing for all of it would hide commits.
          if (page.IsTruncated === undefined && page.Name === undefined) throw new Error('the answer is not a listing');
          if (page.IsTruncated && (page.NextContinuationToken || ContinuationToken) === ContinuationToken) {
            throw new Error('the listing is cut off, and the server gives no new continuation token');
          }
          for (const object of page.Contents ?? []) files.push(object.Key!.slice(Key.length));
          for (const { Prefix } of page.CommonPrefixes ?? []) folders.push(Prefix!.slice(Key.length, -1));
          ContinuationToken = page.IsTruncated === false ? undefined : page.NextContinuationToken;
        });
      } while (ContinuationToken);
      return { files: files.filter(Boolean).sort(), folders: folders.filter(Boolean).sort() };
    },

    close() {
      stopping?.removeEventListener('abort', abort);
      client.destroy();
    },
  };
}
