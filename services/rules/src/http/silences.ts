import { Dictionary, type Static, Strict, Type } from '@logbuddy/base';
import { timeZoneFault, weeklySchema } from '@logbuddy/notify';
import { SEVERITIES } from '@logbuddy/protocol';
import { Flag, failures, HttpError, type HttpServer, Text, Time } from '@logbuddy/server';
import { compilePattern, type Patterns } from '../delivery/intake/patterns.ts';
import { warningOf } from '../delivery/intake/silence-warning.ts';
import { isActive, type Silence } from '../delivery/intake/silences.ts';
import type { RuleService } from '../rule-service.ts';
import { ById, timeOf } from './parameters.ts';
import { CountedPageOf, UNKNOWN_ID } from './schemas.ts';

const MOST_SILENCES = 1000;

const text = (description: string) => Type.Optional(Type.String({ minLength: 1, maxLength: 1000, description }));
const value = { type: 'string', maxLength: 1000 };
const patterns = (description: string) =>
  Type.Unsafe<Patterns>({ ...value, type: ['string', 'array'], items: value, minItems: 1, maxItems: 100, description });
const pairs = (description: string) =>
  Dictionary(patterns('A value, or a list of them; * stands for any text'), { maxProperties: 20, description });

const Body = Strict({
  alertName: Type.Optional(patterns('Only these alerts')),
  dataSource: Type.Optional(patterns('Only these sources')),
  severity: Type.Optional(patterns('Only these severities')),
  group: Type.Optional(pairs('Only groups with these values')),
  labels: Type.Optional(pairs('Only alerts with these labels')),
  startsAt: text('ISO 8601; by default now'),
  endsAt: text('ISO 8601; needed unless `weekly` is given'),
  weekly: Type.Optional(weeklySchema),
  comment: Type.Optional(Type.String({ maxLength: 1000 })),
});

const SilenceSchema = Type.Unsafe<Silence>(
  Type.Object(
    {
      id: Text(),
      ...Body.properties,
      startsAt: Time(),
      createdBy: Type.Optional(Text("A token's name")),
      active: Flag('It holds now'),
      warning: Type.Optional(Text('What it names that the config does not have')),
    },
    { $id: 'Silence' },
  ),
);

const trimmed = (given: Patterns) => (typeof given === 'string' ? given.trim() : given.map((one) => one.trim()));

/** Trims the values of a silence's matchers, and refuses matchers that no notification could match. */
function matchersOf(body: Static<typeof Body>): Partial<Silence> {
  const matchers: Partial<Silence> = {};
  for (const name of ['alertName', 'dataSource', 'severity'] as const) {
    if (body[name] === undefined) continue;
    matchers[name] = trimmed(body[name]);
    if ([matchers[name]].flat().includes('')) throw new HttpError(400, `"${name}" must not be empty`);
  }
  if (![matchers.severity ?? []].flat().every((one) => SEVERITIES.some(compilePattern(one).test)))
    throw new HttpError(400, `"severity" takes ${SEVERITIES.join(', ')}`);
  for (const name of ['group', 'labels'] as const) {
    const pairs = body[name] && Object.entries(body[name]).map(([key, given]) => [key.trim(), trimmed(given)]);
    if (pairs) matchers[name] = Object.fromEntries(pairs);
  }
  return matchers;
}

function silenceOf(body: Static<typeof Body>, now: number): Omit<Silence, 'id'> {
  const start = timeOf(body.startsAt, 'startsAt') ?? now;
  const end = timeOf(body.endsAt, 'endsAt');
  if (end === undefined && !body.weekly) throw new HttpError(400, 'a silence needs "endsAt", or "weekly" hours');
  if (end !== undefined && end <= Math.max(start, now))
    throw new HttpError(400, '"endsAt" must be after "startsAt", and in the future');
  const fault = body.weekly && timeZoneFault(body.weekly);
  if (fault) throw new HttpError(400, `"timeZone" ${fault}`);
  return {
    ...body,
    ...matchersOf(body),
    startsAt: new Date(start).toISOString(),
    endsAt: end === undefined ? undefined : new Date(end).toISOString(),
  };
}

export function addSilenceRoutes(server: HttpServer, service: RuleService): void {
  const {
    dispatcher: { silences },
    deployment,
  } = service;
  const url = '/api/v1/silences';
  const shown = (silence: Silence) => ({
    ...silence,
    active: isActive(silence, Date.now()),
    warning: warningOf(silence, service.config),
  });

  const tags = ['Silences'];
  server.get(
    url,
    {
      config: { role: 'read' },
      schema: {
        tags,
        summary: 'List the silences that have not ended',
        response: { 200: CountedPageOf(SilenceSchema) },
      },
    },
    async () => {
      const items = silences.list(Date.now()).map(shown);
      return { items, next: null, total: items.length };
    },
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
    async ({ body, caller }, reply) => {
      const now = Date.now();
      if (silences.list(now).length >= MOST_SILENCES)
        throw new HttpError(409, `there are ${MOST_SILENCES} silences already: delete one first`);
      const silence = await silences.add({ ...silenceOf(body, now), createdBy: caller.name }, now);
      await deployment.commands.spread();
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
      await deployment.commands.spread();
      return { id };
    },
  );
}
