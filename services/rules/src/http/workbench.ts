import { get, type IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { messageOf, type Static, Strict, Type } from '@logbuddy/base';
import { nameUnder } from '@logbuddy/engine';
import { routedOf } from '@logbuddy/notify';
import { KEY } from '@logbuddy/protocol/grpc';
import {
  Count,
  Flag,
  failures,
  HttpError,
  type HttpServer,
  Lines,
  originOf,
  type ServiceContext,
  Text,
  Time,
} from '@logbuddy/server';
import { capabilitiesOf } from '@logbuddy/sources';
import type { BacktestRequest, Explanation, Subject } from '@logbuddy/workbench';
import { Workbench } from '@logbuddy/workbench/host';
import { derivedStandings } from '../derived/standings.ts';
import type { RuleService } from '../rule-service.ts';
import { HoldSchema } from './incidents.ts';
import { GroupSchema, NotificationSchema } from './schemas.ts';

const source = Type.String({ description: 'The source whose format reads the lines' });

const ExplainBody = Strict({
  source,
  line: Type.String({ maxLength: 100_000, description: 'A record as it stands in the log' }),
  file: Type.Optional(Type.String({ maxLength: 4096, description: 'Its `_file`; by default the one written last' })),
  rule: Type.Optional(
    Type.String({ maxLength: 1000, description: 'Part of the name of a rule or alert to list first' }),
  ),
});

const LinesQuery = Strict({
  source,
  query: Type.Optional(Type.String({ maxLength: 4000, description: 'As in a check' })),
});
const LinesAnswer = Type.Object({
  read: Count('Records that were searched'),
  matches: Count(),
  logs: Lines('The newest 100 that match, newest first, with secrets masked'),
});

const BacktestBody = Strict({
  source,
  draft: Type.Union([Type.Object({}), Type.String({ maxLength: 50_000 })], {
    description: '`rules` and `alerts` as in a file of conf.d: YAML or JSON text, or an object',
  }),
  lines: Type.Optional(Type.String({ description: "The log to try it on; by default the source's recent lines" })),
  otherLines: Type.Optional(
    Type.Record(Type.String(), Type.String(), {
      description: 'The same, by name, for other sources that its alerts use',
    }),
  ),
});

const VerdictSchema = Type.Recursive(
  (Part) =>
    Type.Object({
      holds: Type.Boolean(),
      unknown: Type.Optional(Flag('It depends on a value that is masked, or that only the source has')),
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
  silent: Type.Optional(Flag('It only feeds other alerts, and sends nothing')),
  endpoints: Lines('Where a firing would go now'),
  heldBy: Type.Optional(HoldSchema),
});

const ExplainAnswer = Type.Object({
  obstacles: Lines('What keeps every line of the source from being judged now'),
  file: Type.Optional(Text('The file that the line was taken to be from')),
  files: Lines("The source's recent files"),
  entries: Type.Array(
    Type.Object({
      fields: Type.Array(Type.Unsafe<[string, string]>(Type.Array(Text())), {
        description: 'Pairs of a name and a value',
      }),
      masked: Flag('The line holds the mask of a secret'),
      unlisted: Count('More rules, which do not match'),
      rules: Type.Array(
        Type.Object({
          name: Text(),
          matches: Type.Boolean(),
          unknown: Type.Optional(Flag('As in a verdict')),
          alerts: Lines('The alerts that use the rule'),
          verdicts: Type.Array(VerdictSchema),
        }),
      ),
      alerts: Type.Array(Standing, { description: 'Those that use the listed rules' }),
    }),
  ),
});
export type ExplainAnswer = Static<typeof ExplainAnswer>;

const Backtest = Type.Object({
  read: Count('Records'),
  parseFailures: Count(),
  from: Type.Optional(Time('The event time at which the period begins')),
  to: Type.Optional(Time('The time up to which it was judged')),
  alerts: Lines("The draft's alerts, and the source's own that use a rule of the draft"),
  rules: Type.Array(Type.Object({ name: Text(), matches: Count(), logs: Lines('The newest matching lines') })),
  total: Count('How many notifications there would be'),
  notifications: Type.Array(NotificationSchema, { description: 'The newest of them' }),
  warnings: Lines('What is wrong with the draft'),
  caveats: Lines('Why the result may differ from that of a replay'),
});

const UNKNOWN_SOURCE = { 404: 'No source has this name' };

const NO_RECENT_LINES = { 409: 'The source has no recent lines' };
/** How much of a source's files is read: for a search or a back-test, for the newest lines, and for a table's header. */
const RECENT_BYTES = { all: 4 << 20, tail: 256 << 10, start: 4096 };

/** Asks the ingest service, as the rule service may not see the source. The answer is parsed on the workbench's thread. */
async function fetchRecent(
  query: { source: string; bytes: string },
  key: string,
  { app, access, tls }: ServiceContext,
): Promise<string> {
  const url = `${originOf(app, app.ingestHost, app.serverPort)}/recent?${new URLSearchParams(query)}`;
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

function obstaclesOf(service: RuleService, source: string): string[] {
  const { state, error } = service.healthOf(source);
  return [
    state === 'stopped' && `${source} is stopped, so its lines are not judged until it is started.`,
    (state === 'failing' || state === 'waiting') && `${source} is ${state}${error ? `: ${error}` : '.'}`,
    service.sleep.period && 'LogBuddy is asleep, so lines are ignored.',
  ].flatMap((text) => text || []);
}

/** How far the alerts of the listed rules are from firing, and what would become of a firing. */
async function standingsOf(service: RuleService, { source }: Subject, { values, rules }: Explanation) {
  const names = new Set(rules.flatMap(({ alerts }) => alerts));
  const matching = new Set(rules.flatMap(({ name, matches }) => (matches ? name : [])));
  const matches = (name: string) => matching.has(name);
  const own = await service.session(source.name).inspect((engine) => engine.standings(values, matches));
  const all = [
    ...own.map((one) => ({ ...one, source: source.name })),
    ...(await derivedStandings(service, source.name, values, matches)),
  ];
  const listed = all.filter((one) => names.has(nameUnder(source.name, one)));
  // An imported rule that both sends and feeds others has silent copies, which have its name.
  const sends = ({ source: home, key }: (typeof all)[number]) =>
    !service.config.sources.get(home)!.alertData[key]?.silent;
  const sending = new Set(listed.filter(sends).map((one) => nameUnder(source.name, one)));
  const standings = listed.filter((one) => sends(one) || !sending.has(nameUnder(source.name, one)));
  return Promise.all(
    standings.map(async ({ key, ...standing }) => {
      const { source: home, alertName, group } = standing;
      const named = { ...standing, alertName: nameUnder(source.name, standing) };
      const alert = service.config.sources.get(home)!.alertData[key];
      if (!alert || alert.silent) return { ...named, silent: true, endpoints: [] };
      const routed = { ...routedOf(home, alertName, alert), group };
      const [preview] = await service.dispatcher.incidents.preview([
        { ...routed, shown: routed, status: 'firing', at: Date.now() },
      ]);
      return { ...named, ...preview! };
    }),
  );
}

/** The time that the live source has been judged up to, by the clock of its slowest sender's lines. */
async function presentOf(service: RuleService, source: string): Promise<number | undefined> {
  const session = service.session(source);
  const { clock } = await session.inspect((engine) => engine.stats());
  const lags = session.status?.progress.time.lags.parts ?? [];
  const offsets = lags.flatMap(({ handling, millis }) => (handling === 'offset' ? millis : []));
  return clock === undefined ? undefined : clock - Math.max(0, ...offsets);
}

/** Returns a function that ends the workbench's thread. */
export function addWorkbenchRoutes(
  server: HttpServer,
  service: RuleService,
  context: ServiceContext,
): () => Promise<void> {
  const workbench = new Workbench(({ status, message, faults }) => new HttpError(status, message, { faults }));

  const recentOf = (source: string, bytes: number) =>
    fetchRecent({ source, bytes: String(bytes) }, service.key, context);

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
    async ({ body: { source, ...asked } }) => {
      const subject = subjectOf(source);
      // A line needs its file's name, and a row its table's header.
      const { pathInfo, logFormat } = subject.source;
      const needsLog = capabilitiesOf(pathInfo.platform).localFiles || logFormat.logType === 'TABLE';
      const recent = needsLog ? await recentOf(source, RECENT_BYTES.start).catch(() => undefined) : undefined;
      const { explained, ...files } = await workbench.run('explain', { ...subject, ...asked, recent });
      const entries = [];
      for (const explanation of explained) {
        const { values, ...entry } = explanation;
        entries.push({ ...entry, alerts: await standingsOf(service, subject, explanation) });
      }
      return { obstacles: obstaclesOf(service, source), ...files, entries };
    },
  );

  server.get(
    '/api/v1/lines',
    {
      config: { role: 'read' },
      schema: {
        tags: ['Sources'],
        summary: "Search a source's recent lines",
        querystring: LinesQuery,
        response: { 200: LinesAnswer, ...failures({ ...UNKNOWN_SOURCE, ...NO_RECENT_LINES }) },
      },
    },
    async ({ query: { source, query } }) => {
      const { app, source: config } = subjectOf(source);
      const recent = await recentOf(source, query ? RECENT_BYTES.all : RECENT_BYTES.tail);
      // Thousands of alerts would take longer to copy to the thread than the search takes.
      const bare = { ...config, alertData: {}, requiredRules: [], imported: undefined, exports: undefined };
      return workbench.run('search', { app, source: bare, query, recent });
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
            ...NO_RECENT_LINES,
          }),
        },
      },
    },
    async ({ body: { source, draft, lines, otherLines = {} }, caller }) => {
      const logOf = async (name: string, given: string | undefined) =>
        given === undefined
          ? { until: await presentOf(service, name), recent: await recentOf(name, RECENT_BYTES.all) }
          : { lines: given };
      const others = [...service.config.sources.values()].filter(({ name }) => name !== source);
      const request = {
        ...subjectOf(source),
        others,
        draft: typeof draft === 'string' ? draft : JSON.stringify(draft, null, 2),
      };
      const otherLogs: BacktestRequest['otherLogs'] = {};
      for (const { name, isNeeded } of others.length > 0 ? await workbench.run('otherSources', request) : []) {
        try {
          otherLogs[name] = await logOf(name, Object.hasOwn(otherLines, name) ? otherLines[name] : undefined);
        } catch (error) {
          if (isNeeded) throw error;
        }
      }
      const log = await logOf(source, lines);
      // Pasted lines hide nothing from whoever has pasted them.
      const unmasked = caller.role === 'admin' || [log, ...Object.values(otherLogs)].every((one) => 'lines' in one);
      return workbench.run('backtest', { ...request, log, otherLogs, unmasked });
    },
  );
  return () => workbench.close();
}
