import { get, type IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { messageOf, type Static, Strict, Type } from '@logbuddy/base';
import type { AlertStanding } from '@logbuddy/engine';
import { KEY } from '@logbuddy/protocol/grpc';
import { HttpError, type HttpServer, originOf, type ServiceContext } from '@logbuddy/server';
import type { Explanation, Subject } from '@logbuddy/workbench';
import { Workbench } from '@logbuddy/workbench/host';
import type { RuleService } from '../rule-service.ts';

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

export interface ExplainAnswer {
  entries: (Omit<Explanation, 'values'> & { alerts: AlertStanding[] })[];
}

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

  server.post<{ Body: Static<typeof ExplainBody> }>(
    '/api/v1/explain',
    {
      schema: {
        summary: 'Say why a line does or does not match, and how far its alerts are from firing',
        body: ExplainBody,
      },
    },
    async ({ body: { source, line } }): Promise<ExplainAnswer> => {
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

  server.post<{ Body: Static<typeof BacktestBody> }>(
    '/api/v1/backtest',
    { schema: { summary: 'Try draft rules and alerts on lines, sending and changing nothing', body: BacktestBody } },
    async ({ body: { source, draft, lines } }) =>
      workbench.run('backtest', {
        ...subjectOf(source),
        draft: typeof draft === 'string' ? draft : JSON.stringify(draft, null, 2),
        log: lines === undefined ? { recent: await recentOf(source, service.key, context) } : { lines },
      }),
  );
  return () => workbench.close();
}
