// The API reference as one page, with no script and nothing to fetch.
import { createHash } from 'node:crypto';
import { escapeHtml, type TSchema } from '@logbuddy/base';
import type { OpenApi, Operation } from '@logbuddy/server/openapi';
import { STYLE } from './style.ts';

const styleHash = createHash('sha256').update(STYLE).digest('base64');
export const POLICY = `default-src 'none'; style-src 'sha256-${styleHash}'; img-src 'self'; frame-ancestors 'none'`;

const FIRST_TAGS = [
  'Alerts',
  'Incidents',
  'Silences',
  'Deliveries',
  'Rules',
  'Sources',
  'Control',
  'People',
  'Sending logs',
  'Monitoring',
];

const code = (text: unknown) => `<code>${escapeHtml(text)}</code>`;
const prose = (text = '') => escapeHtml(text).replace(/`([^`]+)`/g, '<code>$1</code>');
const anchor = (name: string) => name.replace(/\W+/g, '-');
const link = (name: string) => `<a href="#${anchor(name)}">${escapeHtml(name)}</a>`;
const each = <T>(items: T[], html: (item: T) => string) => items.map(html).join('');

function typeOf(schema: TSchema): string {
  const { $ref, anyOf, items, additionalProperties: values, format, type = 'any' } = schema;
  const choices = 'const' in schema ? [schema.const] : schema.enum;
  if ($ref) return link($ref.split('/').at(-1));
  if (choices) return choices.map(code).join(' | ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (items) return `list of ${typeOf(items)}`;
  if (typeof values === 'object') return `map of ${typeOf(values)}`;
  return format === 'date-time' ? 'time' : escapeHtml([type].flat().join(' or '));
}

function row(name: string, schema: TSchema, mark: string): string {
  const limits = ['default', 'minimum', 'maximum'].flatMap((key) =>
    key in schema ? `${key} ${code(schema[key])}` : [],
  );
  const remarks = [prose(schema.description), limits.join(', ')].filter(Boolean).join('; ');
  return `<tr><td>${code(name)} <small>${mark}</small></td><td>${typeOf(schema)}</td><td>${remarks}</td></tr>`;
}

/** A row for each key, at any depth. */
function rowsOf(schema: TSchema, path = ''): string {
  if (schema.items) return rowsOf(schema.items, `${path}[]`);
  if (typeof schema.additionalProperties === 'object') return rowsOf(schema.additionalProperties, `${path}.*`);
  return each(Object.entries<TSchema>(schema.properties ?? {}), ([key, value]) => {
    const name = path ? `${path}.${key}` : key;
    return row(name, value, schema.required?.includes(key) ? '' : 'optional') + rowsOf(value, name);
  });
}

function table(rows: string): string {
  return rows && `<table>${rows}</table>`;
}

function contentOf(title: string, content: Operation['responses'][string]['content'] = {}): string {
  const schema = content['application/json']?.schema;
  const kind = schema ? typeOf(schema) : Object.keys(content).map(code).join(', ');
  return `<h4>${title} <span>${kind}</span></h4>${schema ? table(rowsOf(schema)) : ''}`;
}

function routeOf({ path, methods, operation }: Route): string {
  const { operationId: id, summary, description, servers, parameters = [], requestBody, responses } = operation;
  const role = operation['x-role'];
  const remarks = [
    description,
    servers?.[0]?.description,
    role === 'anyone' ? 'It needs no token.' : `It needs the role \`${role}\`.`,
  ].filter(Boolean);
  const { default: _, ...answers } = responses;
  return `<article id="${anchor(id)}">
    <h3>${each(methods, (method) => `<b>${escapeHtml(method.toUpperCase())}</b> `)}<a href="#${anchor(id)}">${code(path)}</a></h3>
    <p>${prose(summary)}. ${prose(remarks.join(' '))}</p>
    ${parameters.length > 0 ? '<h4>Parameters</h4>' : ''}
    ${table(each(parameters, (one) => row(one.name, one.schema, `${one.required ? '' : 'optional, '}${one.in}`)))}
    ${requestBody ? contentOf('Body', requestBody.content) : ''}
    ${each(Object.entries(answers), ([status, { description, content }]) =>
      Number(status) < 300 ? contentOf(status, content) : `<h4>${status} <span>${prose(description)}</span></h4>`,
    )}
  </article>`;
}

interface Route {
  path: string;
  methods: string[];
  operation: Operation;
}

/** A command that takes GET and POST alike is shown once. */
function routesByTag({ paths }: OpenApi): [tag: string, routes: Route[]][] {
  const byTag = new Map<string, Route[]>(FIRST_TAGS.map((tag) => [tag, []]));
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      const tag = operation.tags?.[0] ?? 'Other';
      const routes = byTag.get(tag) ?? byTag.set(tag, []).get(tag)!;
      const twin = routes.find((route) => route.path === path && route.operation.summary === operation.summary);
      if (twin) twin.methods.push(method);
      else routes.push({ path, methods: [method], operation });
    }
  }
  return [...byTag];
}

export function pageOf(api: OpenApi): string {
  const { title, version, description } = api.info;
  const tags = routesByTag(api);
  const section = (name: string, html: string) => `<h2 id="${anchor(name)}">${escapeHtml(name)}</h2>${html}`;
  const shapes = each(
    Object.entries(api.components.schemas),
    ([name, schema]) => `<article id="${anchor(name)}"><h3>${escapeHtml(name)}</h3>${table(rowsOf(schema))}</article>`,
  );
  return `<!doctype html><html lang="en"><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${escapeHtml(title)}</title><link rel="icon" href="icon.svg"><style>${STYLE}</style>
    <nav>${each([...tags.map(([tag]) => tag), 'Shapes'], link)}<a href=".">Console ↗</a></nav>
    <main><h1>${escapeHtml(title)} <small>${escapeHtml(version)}</small></h1>
    <p>${prose(description)} For programs, all this is at <a href="openapi.json">/openapi.json</a>.</p>
    ${each(tags, ([tag, routes]) => section(tag, each(routes, routeOf)))}${section('Shapes', shapes)}</main></html>`;
}
