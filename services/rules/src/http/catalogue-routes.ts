import { OneOf, type Static, Strict, Type } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import { HEALTH_ALERT } from '@logbuddy/notify';
import { SEVERITIES } from '@logbuddy/protocol';
import { Count, type HttpServer, Lines, Text, Time } from '@logbuddy/server';
import { RANGES, type Range } from '../activity.ts';
import type { RuleService } from '../rule-service.ts';
import { Counter, catalogueOf, RULE_KINDS } from './catalogue.ts';
import { paging } from './parameters.ts';
import { CountedPageOf, Counts, timeAxis } from './schemas.ts';

export const range = OneOf(Object.keys(RANGES) as Range[], {
  default: '1h',
  description: 'How far back the counts reach',
});
const source = Type.Optional(Text('Only those of this source'));
const search = Type.Optional(Text('Text that it must hold, in any letter case'));

const RuleQuery = Strict({
  source,
  search,
  id: Type.Optional(Text()),
  kind: Type.Optional(OneOf(RULE_KINDS)),
  show: Type.Optional(OneOf(['matched', 'never', 'unused'], { description: '`never`: in use, and never matched' })),
  sort: OneOf(['config', 'name', 'most', 'latest'], { default: 'config', description: '`most`: in the range' }),
  range,
  ...paging,
});
const AlertQuery = Strict({
  source,
  search,
  sort: OneOf(['config', 'name', 'most'], { default: 'config' }),
  ...paging,
});
const NamesQuery = Strict({ source, alertName: Type.Optional(Text('Only the group fields of this alert')) });

const definition = {
  name: Text(),
  check: Type.Unsafe<Check>({ description: 'As in rule.conf' }),
  logTargetCount: Count(),
};
const use = { source: Text(), alerts: Lines('The alerts that use the rule') };
const matches = {
  matches: Count('Since its check last changed'),
  lastMatch: Type.Optional(Time()),
  counts: Counts,
};

const ListedRule = Type.Object({
  id: Text("A named rule's name, or a hash of an inline check"),
  kind: OneOf(RULE_KINDS),
  file: Type.Optional(Text('Where an imported rule is written')),
  ...definition,
  uses: Type.Array(Type.Object(use)),
  ...matches,
});
export type ListedRule = Static<typeof ListedRule>;

const RulePage = Type.Object({ ...timeAxis, ...CountedPageOf(ListedRule).properties });
export type RulePage = Static<typeof RulePage>;

const ListedAlert = Type.Object({
  source: Text(),
  key: Text("Its key among the source's alerts, under which status lists it"),
  alertName: Text(),
  type: Text(),
  severity: OneOf(SEVERITIES),
  rules: Type.Array(Text()),
  groupBy: Type.Array(Text()),
  timeWindowMillis: Type.Optional(Count()),
  distinct: Type.Optional(Text('The field whose different values a count counts')),
  measure: Type.Optional(Text("A count's measure, in words")),
  groups: Count('Groups with state'),
  notifications: Count(),
});
export type ListedAlert = Static<typeof ListedAlert>;

const AlertNames = Type.Object({ alertNames: Type.Array(Text()), groupFields: Lines('The most used is first') });
export type AlertNames = Static<typeof AlertNames>;

const AllRules = Type.Object({
  ...timeAxis,
  rules: Type.Array(Type.Object({ ...definition, sources: Type.Array(Type.Object({ ...use, ...matches })) })),
  alerts: Type.Array(ListedAlert),
});

let collator: Intl.Collator | undefined;
/** The collator is made at its first use, as loading its tables would slow every start. */
function byName(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

function holds(text: string | undefined, value: () => unknown): boolean {
  if (!text?.trim()) return true;
  const inJson = JSON.stringify(text.trim().toLowerCase()).slice(1, -1);
  return JSON.stringify(value()).toLowerCase().includes(inJson);
}

/** A cursor is the number of items before its page. */
function pageOf<Item>(all: Item[], { cursor = 0, limit }: { cursor?: number; limit: number }) {
  const [start, end] = [Math.max(0, cursor), Math.max(0, cursor) + limit];
  return { items: all.slice(start, end), next: end < all.length ? String(end) : null, total: all.length };
}

function rulePage(service: RuleService, query: Static<typeof RuleQuery>): RulePage {
  const counter = new Counter(service, query.range);
  const fitting = catalogueOf(service.config).rules.flatMap((rule) => {
    const { id, kind, name, file, check } = rule;
    const uses = rule.uses.filter(({ source }) => source === (query.source ?? source));
    if (id !== (query.id ?? id) || kind !== (query.kind ?? kind) || (query.source && uses.length === 0)) return [];
    const totals = counter.totals(rule, uses);
    const state = uses.length === 0 ? 'unused' : totals.matches > 0 ? 'matched' : 'never';
    if (state !== (query.show ?? state)) return [];
    if (!holds(query.search, () => [name, file ?? '', check, uses.map(({ alerts }) => alerts)])) return [];
    const isWeighed = query.sort === 'most' && totals.matches > 0;
    const inRange = isWeighed ? counter.counts(rule, uses).reduce((sum, count) => sum + count, 0) : 0;
    return { rule, uses, totals, inRange };
  });
  type Row = (typeof fitting)[number];
  const orders: Record<typeof query.sort, (a: Row, b: Row) => number> = {
    config: () => 0,
    name: (a, b) => byName(a.rule.name, b.rule.name),
    most: (a, b) => b.inRange - a.inRange || b.totals.matches - a.totals.matches,
    latest: (a, b) => Date.parse(b.totals.lastMatch ?? '0') - Date.parse(a.totals.lastMatch ?? '0'),
  };
  const page = pageOf(fitting.sort(orders[query.sort]), query);
  const items = page.items.map(({ rule, uses, totals }) => ({
    ...rule,
    uses,
    ...totals,
    counts: counter.counts(rule, uses),
  }));
  return { ...counter.axis, ...page, items };
}

function alertPage(service: RuleService, query: Static<typeof AlertQuery>) {
  const counter = new Counter(service);
  const fitting = catalogueOf(service.config)
    .alerts.filter(({ source }) => source === (query.source ?? source))
    .filter(({ alertName, source, rules }) => holds(query.search, () => [alertName, source, rules]))
    .map((alert) => counter.alert(alert));
  if (query.sort === 'name') fitting.sort((a, b) => byName(a.alertName, b.alertName));
  if (query.sort === 'most') fitting.sort((a, b) => b.notifications - a.notifications);
  return pageOf(fitting, query);
}

function namesOf(service: RuleService, query: Static<typeof NamesQuery>): AlertNames {
  const alerts = catalogueOf(service.config).alerts.filter(({ source }) => source === (query.source ?? source));
  const named = alerts.filter(({ alertName }) => alertName === query.alertName);
  const uses = new Map<string, number>();
  // A name that no alert has may be a pattern, or half typed.
  for (const { groupBy } of named.length > 0 ? named : alerts)
    for (const field of groupBy) uses.set(field, (uses.get(field) ?? 0) + 1);
  return {
    alertNames: [...new Set(alerts.map(({ alertName }) => alertName)), HEALTH_ALERT],
    groupFields: [...uses].sort(([, a], [, b]) => b - a).map(([field]) => field),
  };
}

function allRules(service: RuleService, over: Range): Static<typeof AllRules> {
  const counter = new Counter(service, over);
  const { rules, alerts } = catalogueOf(service.config);
  const named = rules.filter(({ kind }) => kind === 'named');
  return {
    ...counter.axis,
    rules: named.map((rule) => {
      const { name, check, logTargetCount, uses } = rule;
      const sources = uses.map((one) => ({
        ...one,
        ...counter.totals(rule, [one]),
        counts: counter.counts(rule, [one]),
      }));
      return { name, check, logTargetCount, sources };
    }),
    alerts: alerts.map((alert) => counter.alert(alert)),
  };
}

export function addCatalogueRoutes(server: HttpServer, service: RuleService): void {
  const config = { role: 'read' } as const;
  const described = <Query, Answer>(summary: string, querystring: Query, answer: Answer) => ({
    config,
    schema: { tags: ['Rules'], summary, querystring, response: { 200: answer } },
  });
  server.get(
    '/api/v1/rules',
    described('Get all named rules and all alerts, with matches over time', Strict({ range }), AllRules),
    async ({ query }) => allRules(service, query.range),
  );
  server.get(
    '/api/v1/catalogue/rules',
    described('Search and sort the rules, also inline and imported ones', RuleQuery, RulePage),
    async ({ query }) => rulePage(service, query),
  );
  server.get(
    '/api/v1/catalogue/alerts',
    described("Search and sort the config's alerts", AlertQuery, CountedPageOf(ListedAlert)),
    async ({ query }) => alertPage(service, query),
  );
  server.get(
    '/api/v1/catalogue/names',
    described('List the names of the alerts, and the fields that they group by', NamesQuery, AlertNames),
    async ({ query }) => namesOf(service, query),
  );
}
