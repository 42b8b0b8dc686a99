// Every YAML block in the docs is config, and its keys say which part. So is a JSON block with such keys.
// A YAML block that is something else says so on its fence: ```yaml other

import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { isObject } from '../packages/base/src/index.ts';
import { FILE_SCHEMAS, loadConfig } from '../packages/config/src/index.ts';
import { loadPipeline } from '../packages/jobs/src/pipeline/index.ts';
import { ROOT, test } from './support/index.ts';
import { schemaFaults } from './support/schemas.ts';

/** An example need not define all that it names. */
const ELSEWHERE = /no rule is named|nor a name under "endpoints"|\.pem does not exist|\.csv: no such file/;
const SOURCE = { path: 'app.log', logFormat: { logType: 'JSON' } };
const env = new Proxy({}, { get: (_, name) => variableOf(String(name)) });

function variableOf(name) {
  if (/STORE|POSTGRES|DATABASE/.test(name)) return 'postgres://localhost/logbuddy';
  if (/URL/.test(name)) return 'https://example.com/hook';
  return /PORT/.test(name) ? '8000' : 'x'.repeat(32);
}

/** The whole file that an example stands for, and that file's schema. */
function fileOf(value, language) {
  const keys = isObject(value) ? Object.keys(value) : [];
  const has = (names) => keys.some((key) => names.includes(key));
  const inSource = (more) => ['conf.d', { dataSources: { example: { ...SOURCE, ...more } } }];
  if (has(['dataSources', 'lookups', 'rules', 'alerts']) && !Array.isArray(value.rules)) return ['conf.d', value];
  if (has(Object.keys(FILE_SCHEMAS.app.properties))) return ['app', value];
  if (has(['tests'])) return ['tests', value];
  if (has(['logType', 'preset'])) return inSource({ logFormat: value });
  if (has(['pathInfo', 'logFormat', 'alertData'])) return inSource(value);
  if (language === 'json') return undefined;
  if (!Array.isArray(value)) return inSource({ alertData: value });
  const isWhole = value.every(({ type }) => /Source$/.test(type));
  return ['pipeline', isWhole ? value : [{ type: 'FileSource', args: '-', children: value }]];
}

function examplesOf(text) {
  return [...text.matchAll(/^ *```(ya?ml|json)\n(.*?)^ *```/gms)].flatMap(({ 1: language, 2: block, index }) => {
    if (language === 'json' && !/"(?:dataSources|rules|alerts|endpoints|logType|pathInfo|check)":\s*[{"]/.test(block))
      return [];
    const file = fileOf(parse(block, { merge: true }), language);
    return file ? [{ line: text.slice(0, index).split('\n').length, schema: file[0], value: file[1] }] : [];
  });
}

function faultsOf(lab, { schema, value }) {
  const faults = schema === 'pipeline' ? [] : schemaFaults(schema, value);
  const write = (name, content) => lab.write(name, JSON.stringify(content));
  const named = Object.values(value.alerts ?? {}).filter(({ source }) => !value.dataSources?.[source]);
  write('app.conf', schema === 'app' ? value : {});
  write('ds.conf', { dataSources: Object.fromEntries(named.map(({ source }) => [source, SOURCE])) });
  write('conf.d/example.yaml', schema === 'conf.d' ? value : {});
  try {
    if (schema === 'pipeline') loadPipeline(write('pipeline.yaml', value), { env, tell() {} });
    else loadConfig(lab.dir, { env, sends: true });
  } catch (error) {
    faults.push(...(error.faults?.filter((fault) => !ELSEWHERE.test(fault)) ?? [error.message]));
  }
  return faults;
}

test('every config example in the README and the docs is valid', ({ lab }) => {
  const docs = readdirSync(`${ROOT}/docs`, { recursive: true }).map((name) => `docs/${name}`);
  const examples = ['README.md', ...docs.filter((name) => name.endsWith('.md'))].flatMap((page) =>
    examplesOf(readFileSync(`${ROOT}/${page}`, 'utf8')).map((example) => ({ page, ...example })),
  );
  expect(examples.length).toBeGreaterThan(20);
  expect(examples.flatMap((one) => faultsOf(lab, one).map((fault) => `${one.page}:${one.line}: ${fault}`))).toEqual([]);
});

// On these pages, a block whose first line names a file of the config folder is part of one worked example.
test.for(['lookups', 'across-sources', 'baselines', 'context'])(
  'the rule tests in %s.md pass',
  async (page, { lab }) => {
    const text = readFileSync(`${ROOT}/docs/${page}.md`, 'utf8');
    const files = [/^```yaml\n# (\S+\.yaml)\n(.*?)^```/gms, /^`(\S+\.csv)`[^\n]*\n\n```csv\n(.*?)^```/gms];
    for (const [, name, content] of files.flatMap((file) => [...text.matchAll(file)]))
      lab.write(`config/${name}`, content);
    const { code, out, err } = await lab.run(['test']);
    expect(code, out + err).toBe(0);
  },
);

test.for([
  'yaml\nrules: { r: { check: { pattern: "(" } } }',
  'json\n{ "rules": { "r": { "check": { "levl": "ERROR" } } } }',
  'yaml\nendpoint: { chat: { type: slack } }',
  'yaml\nlogType: JSON\ntimeZone: Mars/Olympus',
  'yaml\nhung: { type: follow_up, requiredRules: [started], timeWindowMillis: 1m }',
  'yaml\ntests: [{ name: t, lines: a }]',
  'yaml\n- { type: PrintKeysSink }',
])('a wrong example is caught: %j', (block, { lab }) => {
  const [example] = examplesOf(`\`\`\`${block}\n\`\`\``);
  expect(faultsOf(lab, example)).not.toEqual([]);
});
