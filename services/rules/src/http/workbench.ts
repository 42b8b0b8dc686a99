import { get, type IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { messageOf, type Static, Strict, Type } from '@logbuddy/base';
import { KEY } from '@logbuddy/protocol/grpc';
import {
  Count,
  failures,
  HttpError,
  type HttpServer,
  Lines,
  originOf,
  type ServiceContext,
  Text,
  Time,
} from '@logbuddy/server';
import type { Subject } from '@logbuddy/workbench';
import { Workbench } from '@logbuddy/workbench/host';
import type { RuleService } from '../rule-service.ts';
import { GroupSchema, NotificationSchema } from './schemas.ts';

const source = Type.String({ description: 'The source whose format reads the lines' });

const ExplainBody = Strict({
  source,
  line: Type.String({ maxLength: 100_000, description: 'A record as it stands in the log' }),
});

const BacktestBody = Strict({
  source,
  draft: Type.Union([Type.Object({}), Type.String({ maxLength: 50_000 })], {
    description: '`rules` and `alerts` as in a file of conf.d: YAML or JSON text, or an object',
  }),
  lines: Type.Optional(Type.String({ description: "The log to try it on; by default the source's recent lines" })),
});

const VerdictSchema = Type.Recursive(
  (Part) =>
    Type.Object({
      holds: Type.Boolean(),
      asked: Text('What the check asks'),
      found: Type.Optional(Text('What the entry has')),
      parts: Type.Optional(Type.Array(Part, { description: 'For `all`, `any` and `not`' })),
    }),
  { $id: 'Verdict' },
);

const Standing = Type.Object({
  alertName: Text(),
  type: Text(),
  group: GroupSchema,
  text: Text('How far the group is from firing'),
  firing: Type.Optional(Type.Boolean()),
  progress: Type.Optional(Type.Number({ description: 'From 0 to 1, where the way can be measured' })),
  cooldownUntil: Type.Optional(Time()),
});

const ExplainAnswer = Type.Object({
  entries: Type.Array(
    Type.Object({
      fields: Type.Array(Type.Unsafe<[string, string]>(Type.Array(Text())), {
        description: 'Pairs of a name and a value',
      }),
      rules: Type.Array(
        Type.Object({
          name: Text(),
          matches: Type.Boolean(),
          alerts: Lines('The alerts that use the rule'),
          verdicts: Type.Array(VerdictSchema),
        }),
      ),
      alerts: Type.Array(Standing),
    }),
  ),
});
export type ExplainAnswer = Static<typeof ExplainAnswer>;

const Backtest = Type.Object({
  read: Count('Records'),
  parseFailures: Count(),
  from: Type.Optional(Time('The time of the first entry')),
  to: Type.Optional(Time('That of the newest')),
  rules: Type.Array(Type.Object({ name: Text(), matches: Count(), logs: Lines('The newest matching lines') })),
  total: Count('How many notifications there would be'),
  notifications: Type.Array(NotificationSchema, { description: 'The newest of them' }),
  warnings: Type.Array(Text()),
});

const UNKNOWN_SOURCE = { 404: 'No source has this name' };

/** Only the ingest service is sure to see a source. The answer stays text until it is off this thread. */
async function recentOf(name: string, key: string, { app, access, tls }: ServiceContext): Promise<string> {
  const url = `${originOf(app, app.ingestHost, app.serverPort)}/recent?${new URLSearchParams({ source: name })}`;
  const { authorization } = access;
  const headers = { [KEY]: key, ...(authorization && { authorization }) };
  const options = { ca: tls?.ca, headers, signal: AbortSignal.timeout(10_000) };
  const send = tls ? (await import('node:https')).get : get;
  try {
    const answer = await new Promise<IncomingMessage>((resolve, reject) =>
      send(url, options, resolve).on('error', reject),
    );
    if (answer.statusCode === 200) return await text(answer);
    throw new HttpError(answer.statusCode === 409 ? 409 : 502, ((await json(answer)) as Error).message);
  } catch (error) {
    if (error instanceof HttpError) throw error;
    throw new HttpError(502, `the ingest service, which has the recent lines, is down: ${messageOf(error)}`);
  }
}

/** Returns what ends the workbench's thread. */
export function addWorkbenchRoutes(
  server: HttpServer,
  service: RuleService,
  context: ServiceContext,
): () => Promise<void> {
  const workbench = new Workbench(({ status, message, faults }) => new HttpError(status, message, { faults }));

  function subjectOf(name: string): Subject {
    const { app, sources, rules } = service.config;
    const source = sources.get(name);
    if (!source) throw new HttpError(404, `no source is named "${name}"`);
    return { app, source, rules };
  }

  server.post(
    '/api/v1/explain',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Rules'],
        summary: 'Say why a line does or does not match, and how far its alerts are from firing',
        body: ExplainBody,
        response: { 200: ExplainAnswer, ...failures(UNKNOWN_SOURCE) },
      },
    },
    async ({ body: { source, line } }) => {
      const subject = subjectOf(source);
      // A row on its own needs its table's header.
      const isTable = subject.source.logFormat.logType === 'TABLE';
      const recent = isTable ? await recentOf(source, service.key, context).catch(() => undefined) : undefined;
      const explained = await workbench.run('explain', { ...subject, line, recent });
      const entries = await service
        .session(source)
        .inspect((engine) => explained.map(({ values, ...entry }) => ({ ...entry, alerts: engine.standings(values) })));
      return { entries };
    },
  );

  server.post(
    '/api/v1/backtest',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Rules'],
        summary: 'Try draft rules and alerts on lines, sending and changing nothing',
        body: BacktestBody,
        response: {
          200: Backtest,
          ...failures({
            400: 'The draft has `faults`',
            ...UNKNOWN_SOURCE,
            409: 'The source has no recent lines: give `lines`',
          }),
        },
      },
    },
    async ({ body: { source, draft, lines } }) =>
      workbench.run('backtest', {
        ...subjectOf(source),
        draft: typeof draft === 'string' ? draft : JSON.stringify(draft, null, 2),
        log: lines === undefined ? { recent: await recentOf(source, service.key, context) } : { lines },
      }),
  );
  return () => workbench.close();
}
