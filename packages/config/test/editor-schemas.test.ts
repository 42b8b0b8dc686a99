import { readdirSync, readFileSync } from 'node:fs';
import { DURATION_PATTERN, parseDuration } from '@logbuddy/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../../../tests/support/lab.mjs';
import { schemaFaults } from '../../../tests/support/schemas.ts';
import { editorSchemas } from '../src/editor-schemas.ts';
import { ConfigFile, loadTree } from '../src/index.ts';

/** JSON with each short value on one line. */
function print(value, indent = '') {
  const flat = JSON.stringify(value);
  if (flat.length <= 200 || typeof value !== 'object') return flat;
  const [start, end] = Array.isArray(value) ? '[]' : '{}';
  const lines = Object.entries(value).map(
    ([key, item]) => `${indent}  ${start === '{' ? `${JSON.stringify(key)}: ` : ''}${print(item, `${indent}  `)}`,
  );
  return `${start}\n${lines.join(',\n')}\n${indent}${end}`;
}

test.for(Object.entries(editorSchemas()))(
  'schemas/%s is current: "npm run schemas" writes it',
  async ([name, schema]) => {
    await expect(`${print(JSON.parse(JSON.stringify(schema)))}\n`).toMatchFileSnapshot(`${ROOT}/schemas/${name}`);
  },
);

test('every config in the repository fits its schema', () => {
  const found = ['config', 'deploy', 'docs']
    .flatMap((top) => readdirSync(`${ROOT}/${top}`, { recursive: true }).map((name) => `${top}/${name}`))
    .map((path) => [path, /\/(app|ds|rule)\.conf$|\/(conf\.d|tests)\/[^/]+\.ya?ml$/.exec(path)?.slice(1).join('')])
    .filter(([, schema]) => schema);
  expect(new Set(found.map(([, schema]) => schema)).size).toBe(5);
  for (const [path, schema] of found)
    expect(schemaFaults(schema, parse(readFileSync(`${ROOT}/${path}`, 'utf8'), { merge: true })), path).toEqual([]);
});

const source = (keys) => `dataSources: { s: { path: a.log, logFormat: { logType: JSON }, ${keys} } }`;
const alert = (keys) => source(`alertData: { a: { alertEndpoints: "http://localhost/", ${keys} } }`);
const files = (options) => source(`pathInfo: { platform: FILE_TEXT, location: a.log, options: { ${options} } }`);

test.for([
  [true, 'app', ''],
  [true, 'app', 'gatewayPort: ${PORT:-8000}\nserverPort: "8081"\nbindHost: ${HOST:-127.0.0.1}'],
  [true, 'app', 'tls: null\nendpoints:\nhistoryMillis: PT1H\nredact: secret'],
  [true, 'app', 'endpoints: { a: { type: "${KIND:-slack}", url: "http://localhost/" } }'],
  [true, 'app', 'endpoints: { a: { type: pagerduty, routingKey: 12345678901234567890123456789012 } }'],
  [true, 'rule', 'rules: { r: { check: { field: code, in: 500, ignoreCase: "${LAX:-true}" } }, gone: null }'],
  [true, 'rule', 'rules: { r: { check: { not: { field: 1, contains: [404, true] } }, logTargetCount: "5" } }'],
  [true, 'ds', alert('requiredRules: r, groupBy: host, timeWindowMillis: 1h30m, cooldownMillis: "${WAIT:-5}m"')],
  [true, 'ds', alert('requiredRules: [{ rule: r, count: 2 }], timeWindowMillis: 60000, severity: "${S:-info}"')],
  [true, 'ds', alert('type: absence, requiredRules: r, timeWindowMillis: 90 s')],
  [true, 'ds', files('STARTINGOFFSETS: latest, exclude: "*.gz"')],
  [false, 'app', 'gatewayPort: eighty'],
  [false, 'app', 'gatewayPort: 70000'],
  [false, 'app', 'gatewayport: 8000'],
  [false, 'app', 'routes: { endpoints: "http://localhost/" }'],
  [false, 'app', 'endpoints: { a: { type: slack } }'],
  [false, 'rule', 'rules: { r: { logTargetCount: 2 } }'],
  [false, 'rule', 'rules: { r: { check: { all: [{ levl: ERROR }] } } }'],
  [false, 'ds', alert('requiredRules: r, timeWindowMillis: 5 minutes')],
  [false, 'ds', alert('requiredRules: r, timeWindowMillis: -1')],
  [false, 'ds', alert('requiredRules: r, severity: dire')],
  [false, 'ds', alert('type: change, field: v, ordered: true')],
  [false, 'ds', files('startingOffset: latest')],
])('the schema and the loader agree on %s for %s.conf: %s', ([isValid, name, text]) => {
  const { value } = new ConfigFile(Buffer.from(text), name);
  const tree = { app: {}, ds: {}, rule: { rules: { r: { check: { level: 'ERROR' } } } }, [name]: value };
  const faults = loadTree(tree, ROOT, { env: {}, sends: true }).faults.filter(({ warning }) => !warning);
  expect(faults.length === 0, JSON.stringify(faults)).toBe(isValid);
  expect(schemaFaults(name, parse(text)).length === 0).toBe(isValid);
});

test('an alert names its source in conf.d, and only there', () => {
  const alerts = { a: { source: 's', requiredRules: 'r' } };
  expect(schemaFaults('conf.d', { alerts })).toEqual([]);
  expect(schemaFaults('conf.d', { alerts: { a: { requiredRules: 'r' } } })).not.toEqual([]);
  expect(schemaFaults('ds', parse(alert('source: s, requiredRules: r')))).not.toEqual([]);
});

test('the pattern for durations takes what the loader takes', () => {
  const pieces = fc.constantFrom(...'1 30 1.5 . d D h H m M s ms µs ns P p T PT 1h 2D 5S'.split(' '), ' ');
  const pattern = new RegExp(DURATION_PATTERN, 'u');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 5 }), (parts) => {
      const text = parts.join('');
      return pattern.test(text) === (parseDuration(text.trim()) !== undefined);
    }),
    { numRuns: 20_000 },
  );
});
