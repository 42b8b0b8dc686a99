import fs from 'node:fs';
import { expect } from 'vitest';
import { jsonLines, test } from '../support/index.ts';

test('init takes a folder or a glob, and says how many lines its alert matches', async ({ lab }) => {
  lab.write('pods/shop_cart-1_aa/cart/0.log', '2026-03-01T10:00:00Z stdout F {"level":"error","msg":"down"}\n');
  lab.write('pods/shop_pay-1_bb/pay/0.log', '2026-03-01T10:00:01Z stderr F panic: no card\n');
  lab.write('pods/shop_pay-1_bb/side/0.log', '2026-03-01T10:00:02Z stdout F listening\n');
  for (const location of ['pods', 'pods/*/*/*.log']) {
    fs.rmSync(lab.path('config'), { recursive: true, force: true });
    expect((await lab.run(['init', lab.path(location)])).out).toContain('The alert matches 2 of 3 records');
    expect(jsonLines((await lab.run(['replay', '--json'])).out)).toMatchObject([
      { group: { _container: 'cart' } },
      { group: { _container: 'pay' } },
    ]);
  }
});

test("a config from a table's header reads the rows that come later, and its example endpoints load", async ({
  lab,
}) => {
  const file = lab.write('app.csv', 'When,Severity,Text\n');
  expect((await lab.run(['init', file])).code).toBe(0);
  lab.append('app.csv', '2026-03-01T10:00:00Z,Error,down\n');
  const app = lab.path('config/app.conf');
  fs.writeFileSync(app, fs.readFileSync(app, 'utf8').replace(/^ {2}# (?=[ a-z])/gm, '  '));
  expect(jsonLines((await lab.run(['replay', '--json'])).out)).toMatchObject([
    { timestamp: '2026-03-01T10:00:00.000Z' },
  ]);
});

test('presets lists each one, and prints one', async ({ lab }) => {
  expect((await lab.run(['presets'])).out).toMatch(/^haproxy +HAProxy's/m);
  expect((await lab.run(['presets', 'redis'])).out).toContain('fullLogEntryRegex');
  expect(await lab.run(['presets', 'reddis'])).toMatchObject({ code: 2, err: expect.stringContaining('"redis"') });
});
