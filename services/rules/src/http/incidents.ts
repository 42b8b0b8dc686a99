import { Dictionary, List, OneOf, Strict, type TSchema, Type } from '@logbuddy/base';
import { SEVERITIES } from '@logbuddy/protocol';
import { Count, Flag, failures, HttpError, type HttpServer, Lines, Text, TextOrNull, Time } from '@logbuddy/server';
import type { Hold } from '../delivery/incidents/incident.ts';
import type { Response } from '../delivery/incidents/tracker.ts';
import { type IncidentView, viewOf } from '../delivery/incidents/view.ts';
import type { RuleService } from '../rule-service.ts';
import type { StoredIncident } from '../store/incidents.ts';
import { Covering, coveringOf } from './covering.ts';
import { ById, paging } from './parameters.ts';
import { CountedPageOf, GroupSchema, UNKNOWN_ID } from './schemas.ts';

const STATES = ['firing', 'acknowledged', 'resolved'] as const;
const orNull = (object: TSchema) => ({ ...object, type: ['object', 'null'] });

const Query = Strict({
  state: Type.Optional(OneOf(['open', ...STATES], { description: '`open` is firing or acknowledged' })),
  source: Type.Optional(Type.String()),
  alertName: Type.Optional(Type.String()),
  groupKey: Type.Optional(
    Type.String({ pattern: '^[0-9a-f]{32}$', description: "The `key` of a group's message: its open incidents" }),
  ),
  ...paging,
});

const comment = Type.Optional(Type.String({ maxLength: 1000 }));
const OneBody = Type.Unsafe<{ comment?: string } | null | undefined>(orNull(Strict({ comment })));
const ManyBody = Strict({ ids: List(Type.String(), { minItems: 1, maxItems: 1000 }), comment });

export const HoldSchema = Type.Unsafe<Hold>(
  Type.Object({
    by: OneOf(['silence', 'inhibitor', 'backfill']),
    id: Text("The silence's id, the id of the inhibitor's incident, or the source that has not caught up"),
    dataSource: Type.Optional(Text("An inhibitor's")),
    alertName: Type.Optional(Text("An inhibitor's")),
  }),
);

export type Incident = IncidentView & Covering & { resolvesByItself: boolean; successor?: string };

const IncidentSchema = Type.Unsafe<Incident>(
  Type.Object(
    {
      id: Text(),
      state: OneOf(STATES),
      alertName: Text(),
      dataSource: Text(),
      group: GroupSchema,
      labels: Dictionary(Text()),
      severity: OneOf(SEVERITIES),
      summary: Text(),
      type: Text("The alert's type"),
      count: Count('Its firings'),
      notification: Text('The id of its newest firing'),
      openedAt: Time(),
      lastFiredAt: Time(),
      endedAt: TextOrNull('A time'),
      acknowledgedBy: TextOrNull("A token's name"),
      resolvedBy: TextOrNull('Null unless a person resolved it'),
      reopensAt: TextOrNull(
        "After a person's resolve: when a new incident opens, unless the alert has resolved by then",
      ),
      heldBy: Type.Unsafe({ ...orNull(HoldSchema), description: 'What keeps it from being sent or from escalating' }),
      endpoints: Lines('Those that have been told of it'),
      groupKeys: Lines("The endpoints' groups that it has joined"),
      nextEscalation: Type.Unsafe(orNull(Type.Object({ at: Time(), endpoints: Type.Array(Text()) }))),
      timeline: Type.Array(
        Type.Object({
          at: Time(),
          event: OneOf(['opened', 'held', 'sent', 'escalated', 'acknowledged', 'resolved', 'expired']),
          by: Type.Optional(Text("A token's name")),
          comment: Type.Optional(Text()),
          endpoints: Type.Optional(Type.Array(Text())),
          hold: Type.Optional(HoldSchema),
        }),
      ),
      resolvesByItself: Flag('Otherwise it ends after an hour with no firing'),
      successor: Type.Optional(
        Text('The id of a later, open incident of the same alert and group. Lists leave it out'),
      ),
      ...Covering.properties,
    } satisfies Record<keyof Incident, TSchema>,
    { $id: 'Incident' },
  ),
);

const SUMMARIES: Record<Response['type'], string> = {
  acknowledge: 'which stops repeats and escalation',
  resolve: 'and tell every endpoint that knows',
};

export function addIncidentRoutes(server: HttpServer, { store, dispatcher, deployment }: RuleService): void {
  const url = '/api/v1/incidents';
  const tags = ['Incidents'];

  function shown(stored: StoredIncident[]): Incident[] {
    const covering = coveringOf(dispatcher.silences);
    return stored.map((one) => ({ ...viewOf(one), resolvesByItself: one.incident.lasting, ...covering(one.firing) }));
  }

  async function find(ids: string[]): Promise<Incident[]> {
    const stored = await store.incidents.find(ids);
    const current = await store.incidents.current(stored.map(({ incident }) => incident.key));
    const found = new Map<string, Incident>();
    for (const [i, incident] of shown(stored).entries()) {
      const latest = current.get(stored[i]!.incident.key);
      const isSucceeded = latest && latest.id !== incident.id && latest.state !== 'resolved';
      found.set(incident.id, isSucceeded ? { ...incident, successor: latest.id } : incident);
    }
    const missing = ids.find((id) => !found.has(id));
    if (missing !== undefined) throw new HttpError(404, `there is no incident with the id ${missing.slice(0, 64)}`);
    return [...found.values()];
  }

  async function respond(response: Response): Promise<Incident[]> {
    const ids = (await find(response.ids)).filter(({ state }) => state !== 'resolved').map(({ id }) => id);
    const done = await deployment.commands.respond({ ...response, ids });
    if (ids.some((id) => !done.includes(id)))
      throw new HttpError(503, 'its source is moving to another rule service: try again in a few seconds');
    return find(response.ids);
  }

  server.get(
    url,
    {
      config: { role: 'read' },
      schema: {
        tags,
        summary: 'List incidents, newest first',
        querystring: Query,
        response: { 200: CountedPageOf(IncidentSchema) },
      },
    },
    async ({ query }) => {
      const page = await store.incidents.page(query);
      return { ...page, items: shown(page.items) };
    },
  );
  server.get(
    `${url}/:id`,
    {
      config: { role: 'read' },
      schema: { tags, summary: 'Get one incident', params: ById, response: { 200: IncidentSchema, ...UNKNOWN_ID } },
    },
    async ({ params }) => (await find([params.id]))[0]!,
  );

  const refusals = { ...UNKNOWN_ID, ...failures({ 503: 'No rule service has its source at the moment' }) };
  for (const type of ['acknowledge', 'resolve'] as const) {
    const config = { role: 'respond', action: `incident.${type}` } as const;
    const summaryOf = (what: string) => `${type[0]!.toUpperCase()}${type.slice(1)} ${what}, ${SUMMARIES[type]}`;
    server.post(
      `${url}/:id/${type}`,
      {
        config,
        schema: {
          tags,
          summary: summaryOf('an incident'),
          params: ById,
          body: OneBody,
          response: { 200: IncidentSchema, ...refusals },
        },
      },
      async ({ params, body, caller }) =>
        (await respond({ type, ids: [params.id], by: caller.name, comment: body?.comment }))[0]!,
    );
    server.post(
      `${url}/${type}`,
      {
        config,
        schema: {
          tags,
          summary: summaryOf('several incidents'),
          body: ManyBody,
          response: { 200: Type.Object({ items: Type.Array(IncidentSchema) }), ...refusals },
        },
      },
      async ({ body, caller }) => ({ items: await respond({ type, ...body, by: caller.name }) }),
    );
  }
}
