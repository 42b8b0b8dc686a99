// A recipe in docs/cookbook.md is three blocks in a row: its config, its sample lines and what `replay` prints of them.

import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { ROOT, test } from './support/index.ts';

const PRINTED = /^(?<timestamp>\S+) (?<status>[A-Z]+) \S+\/(?<alertName>\S+) \[(?<severity>\w+)\] (?<summary>.*)$/;

function expectationOf(line) {
  const { status, ...rest } = PRINTED.exec(line).groups;
  return { ...rest, status: status.toLowerCase() };
}

test("each of the cookbook's recipes raises what the page says, with all of them in one config", async ({ lab }) => {
  const page = readFileSync(`${ROOT}/docs/cookbook.md`, 'utf8');
  const [intro, ...recipes] = page.split(/^### /m);
  const blockOf = (text, language) => text.split(`\`\`\`${language}\n`)[1].split('\n```')[0];

  lab.write('config/conf.d/sources.yaml', blockOf(intro, 'yaml'));
  const tests = recipes.map((recipe) => {
    const config = blockOf(recipe, 'yaml');
    const [[name, { source }]] = Object.entries(parse(config).alerts);
    lab.write(`config/conf.d/${name}.yaml`, config);
    const expected = blockOf(recipe, 'text').split('\n').map(expectationOf);
    return { name, source, alerts: [name], lines: blockOf(recipe, 'log'), expect: expected };
  });
  lab.write('config/tests/cookbook.yaml', JSON.stringify({ tests }));

  const { code, out, err } = await lab.run(['test', '--config', lab.path('config')]);
  expect(code, out + err).toBe(0);
  expect(out + err).toContain('15 passed');
});
