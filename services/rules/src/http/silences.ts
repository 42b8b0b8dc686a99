import { Dictionary, List, OneOf, type Static, Strict, suggestion, Type } from '@logbuddy/base';
import { alertsByName } from '@logbuddy/config';
import { HEALTH_ALERT, HEALTH_SOURCE } from '@logbuddy/notify';
import { Flag, failures, HttpError, type HttpServer, PageOf, Text, Time } from '@logbuddy/server';
import { DAYS, inWeeklyHours, isActive, type Silence } from '../delivery/intake/silences.ts';
import type { RuleService } from '../rule-service.ts';
import { ById, timeOf } from './parameters.ts';
import { UNKNOWN_ID } from './schemas.ts';

const MOST_SILENCES = 1000;

const text = (description: string) => Type.Optional(Type.String({ minLength: 1, maxLength: 1000, description }));
const hour = Type.String({ pattern: '^([01]\\d|2[0-3]):[0-5]\\d$|^24:00$', description: 'HH:MM' });

const Body = Strict({
  alertName: text('Only this alert'),
  dataSource: text('Only this source'),
  group: Type.Optional(Dictionary(Type.String(), { maxProperties: 20, description: 'Only groups with these values' })),
  startsAt: text('ISO 8601; by default now'),
  endsAt: text('ISO 8601; needed unless `weekly` is given'),
  weekly: Type.Optional(
    Strict({
      days: List(OneOf(DAYS), { minItems: 1, uniqueItems: true }),
      from: hour,
      to: hour,
      timeZone: Type.String({ default: 'UTC' }),
    }),
  ),
  comment: Type.Optional(Type.String({ maxLength: 1000 })),
});

const SilenceSchema = Type.Unsafe<Silence>(
  Type.Object(
    {
      id: Text(),
      ...Body.properties,
      startsAt: Time(),
      active: Flag('It holds now'),
      warning: Type.Optional(Text('What it names that the config does not have')),
    },
    { $id: 'Silence' },
  ),
);

function silenceOf(body: Static<typeof Body>, now: number): Omit<Silence, 'id'> {
  const start = timeOf(body.startsAt, 'startsAt') ?? now;
  const end = timeOf(body.endsAt, 'endsAt');
  if (end === undefined && !body.weekly) throw new HttpError(400, 'a silence needs "endsAt", or "weekly" hours');
  if (end !== undefined && end <= Math.max(start, now))
    throw new HttpError(400, '"endsAt" must be after "startsAt", and in the future');
  try {
    if (body.weekly) inWeeklyHours(body.weekly, now);
  } catch {
    throw new HttpError(400, '"timeZone" takes a name such as Europe/Berlin');
  }
  return {
    ...body,
    startsAt: new Date(start).toISOString(),
    endsAt: end === undefined ? undefined : new Date(end).toISOString(),
  };
}

/** Why a silence covers nothing under today's config. It is kept all the same, as it may be set ahead of a reload. */
function warningOf({ alertName, dataSource, group = {} }: Silence, { config }: RuleService): string | undefined {
  const sources = [...config.sources.keys(), HEALTH_SOURCE];
  if (dataSource && !sources.includes(dataSource))
    return `no source is named "${dataSource}"${suggestion(dataSource, sources)}`;
  const alerts = [...config.sources.values()]
    .filter(({ name }) => (dataSource ?? name) === name)
    .flatMap((source) => [...alertsByName(source)])
    .map(([name, { groupBy }]) => ({ name, groupBy }))
    .concat({ name: HEALTH_ALERT, groupBy: ['problem', 'endpoint'] });
  const names = alerts.map(({ name }) => name);
  if (alertName && !names.includes(alertName))
    return `no alert${dataSource ? ` of "${dataSource}"` : ''} is named "${alertName}"${suggestion(alertName, names)}`;
  const fields = alerts.flatMap(({ name, groupBy }) => ((alertName ?? name) === name ? groupBy : []));
  const field = Object.keys(group).find((name) => !fields.includes(name));
  return field && `no such alert is grouped by "${field}"${suggestion(field, fields)}`;
}

export function addSilenceRoutes(server: HttpServer, service: RuleService): void {
  const {
    dispatcher: { silences },
    cluster,
  } = service;
  const url = '/api/v1/silences';
  const shown = (silence: Silence) => ({
    ...silence,
    active: isActive(silence, Date.now()),
    warning: warningOf(silence, service),
  });

  const tags = ['Silences'];
  server.get(
    url,
    {
      config: { role: 'read' },
      schema: { tags, summary: 'List the silences that have not ended', response: { 200: PageOf(SilenceSchema) } },
    },
    async () => ({ items: silences.list(Date.now()).map(shown), next: null }),
  );

  server.post(
    url,
    {
      config: { role: 'respond', action: 'silence.add' },
      schema: {
        tags,
        summary: 'Keep matching notifications from being sent for a time',
        body: Body,
        response: { 201: SilenceSchema, ...failures({ 409: 'There are too many silences' }) },
      },
    },
    async ({ body }, reply) => {
      const now = Date.now();
      if (silences.list(now).length >= MOST_SILENCES)
        throw new HttpError(409, `there are ${MOST_SILENCES} silences already: delete one first`);
      const silence = await silences.add(silenceOf(body, now), now);
      await cluster?.commands.spread();
      return reply.code(201).send(shown(silence));
    },
  );

  server.delete(
    `${url}/:id`,
    {
      config: { role: 'respond', action: 'silence.end' },
      schema: { tags, summary: 'End a silence', params: ById, response: { 200: ById, ...UNKNOWN_ID } },
    },
    async ({ params: { id } }) => {
      if (!(await silences.remove(id, Date.now()))) throw new HttpError(404, 'there is no silence with this id');
      await cluster?.commands.spread();
      return { id };
    },
  );
}
