// One set of services and one browser serve all of these tests, which run in order. Each uses hosts of its own.
import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { launchBrowser } from '../support/browser.mjs';
import { openTab, PHONE } from '../support/console.ts';
import { call, findProgram, Lab, lines, range, until } from '../support/index.ts';

const chromium = findProgram('chromium');
const HOSTILE = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>';
const TOKENS = {
  admin: 'the-admin-token-0123456789',
  ann: 'the-token-of-ann-0123456789',
  bob: 'the-token-of-bob-0123456789',
};
const ago = (millis) => new Date(Date.now() - millis).toISOString();
const entry = (level, more = {}) => ({ timestamp: ago(0), level, message: 'it broke', ...more });
const kind = (name) => [{ check: { field: 'kind', equals: name } }];

const lab = new Lab();
let [hook, url, config, runs] = [];
let refusal = 404;
const refused = ({ body }) => `${body.group?.host}`.startsWith('refused') || body.digest?.reason === 'group';
const firingOf = async (host) =>
  (await until(`a firing for ${host}`, () => hook.calls.find(({ body }) => body.group?.host === host))).body;
const post = (route, body?) => lab.api(route, { method: 'POST', body });
const silences = async () => (await lab.api('/api/v1/silences')).json.items;

beforeAll(async () => {
  lab.env.LOGBUDDY_TOKEN = TOKENS.admin;
  hook = await lab.hook((made) => (refused(made) ? refusal : 200));
  await lab.configure();
  url = `http://127.0.0.1:${lab.ports.gateway}/`;
  const perHost = { groupBy: ['host'], alertEndpoints: ['on-call'] };
  const lasting = { type: 'metric', metric: { fn: 'count', gt: 0 }, timeWindowMillis: '1h' };
  lab.write(
    'config/sigma/whoami.yml',
    'title: Whoami\nlogsource: {product: app}\ndetection:\n  s: {command: whoami}\n  condition: s\n',
  );
  lab.write(
    'config/sigma/broken.yml',
    'title: Broken\nlogsource: {product: app}\ndetection:\n  s: {a|nonsense: b}\n  condition: s\n',
  );
  config = {
    app: {
      publicUrl: url,
      tokens: { ann: { token: TOKENS.ann, role: 'respond' }, bob: { token: TOKENS.bob, role: 'read' } },
      healthEndpoints: ['second'],
      endpoints: {
        'on-call': { url: hook.url },
        second: { url: hook.url },
        grouping: { url: hook.url, groupBy: ['alertName'], groupWaitMillis: 200 },
        repeating: { type: 'slack', url: hook.url, repeatMillis: '1h' },
      },
    },
    rules: {
      ...Object.fromEntries(range(300).map((n) => [`code-${n}`, { check: { field: 'code', equals: `c${n}` } }])),
      errors: { check: { level: 'ERROR' }, logTargetCount: 3 },
      fatal: { check: { level: 'FATAL' } },
      leak: { check: { field: 'password', equals: 'hunter22' } },
    },
    source: {
      maxOutOfOrderMillis: 0,
      requiredRules: range(300).map((n) => `code-${n}`),
      sigma: { rules: ['sigma'], logsource: { product: 'app' } },
    },
    alerts: {
      burst: { requiredRules: ['errors'], timeWindowMillis: '1h', ...perHost },
      crash: {
        requiredRules: ['fatal'],
        severity: 'critical',
        cooldownMillis: '1h',
        labels: { runbook: 'https://wiki.example.com/crash', seen: 'https://{{group.host}}.example' },
        escalate: [{ afterMillis: '15m', endpoints: ['second'] }],
        ...perHost,
      },
      leaked: { requiredRules: ['leak'], groupBy: ['host'] },
      'db-down': { requiredRules: kind('db'), ...lasting, alertEndpoints: ['on-call'], context: { before: 1 } },
      slow: { requiredRules: kind('slow'), inhibitedBy: ['db-down'], ...perHost },
      disks: { requiredRules: kind('disk'), groupBy: ['host'], alertEndpoints: ['grouping'] },
      nagging: { requiredRules: kind('nag'), alertEndpoints: ['repeating'] },
    },
    sources: {
      table: {
        path: lab.write(
          'logs/t.csv',
          `timestamp,level,took\n${ago(7.2e6)},INFO,0.004\n${ago(3.7e6)},INFO,10.5\n${ago(0)},INFO,1\n`,
        ),
        logFormat: { logType: 'TABLE' },
        alertData: {
          typo: { requiredRules: [{ check: { field: 'tok', gt: 5 } }] },
          took: { type: 'report', timeWindowMillis: '1m', columns: { most: { fn: 'max', field: 'took' } } },
        },
      },
    },
  };
  await lab.configure(config);
  lab.write('logs/app.log', '');
  runs = ['ingest', 'rules', 'control-panel'].map((name) => lab.start([name]));
  await lab.ready(...runs);
  await lab.committed(3, 'table');
});
afterAll(() => lab.close());
afterEach(async () => {
  for (const { id } of await silences()) await lab.api(`/api/v1/silences/${id}`, { method: 'DELETE' });
});

test('the files of the console are open, and come with a strict policy', async () => {
  for (const route of ['/?notification=x', '/console.js', '/styles.css', '/icon.svg']) {
    const { status, headers } = await call(lab.ports.gateway, route, { headers: { 'sec-fetch-site': 'cross-site' } });
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|data:/);
    expect((await call(lab.ports.gateway, route, { headers: { 'if-none-match': headers.etag } })).status).toBe(304);
  }
  expect((await call(lab.ports.gateway, '/logbuddy.js')).status).toBe(401);
});

test('a silence that names nothing says so, until the config has that name', async () => {
  const warningOf = async (matchers) =>
    (await post('/api/v1/silences', { ...matchers, endsAt: '2999-01-01T00:00:00Z' })).json.warning;
  expect(await warningOf({ alertName: 'brust' })).toBe('no alert is named "brust"; the nearest is "burst"');
  expect(await warningOf({ dataSource: 'ap' })).toBe('no source is named "ap"; the nearest is "app"');
  expect(await warningOf({ group: { hots: 'a' } })).toMatch(/grouped by "hots"; the nearest is "host"/);
  expect(await warningOf({ alertName: 'burst', dataSource: 'app', group: { host: 'a' } })).toBeUndefined();
  expect(await warningOf({ alertName: 'logbuddy-health', group: { problem: 'late' } })).toBeUndefined();
  config.alerts.brust = { requiredRules: kind('none') };
  await lab.configure(config);
  await lab.api('/spark/reload-settings');
  expect((await silences())[0].warning).toBeUndefined();
});

describe.skipIf(!chromium)('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser(chromium);
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser?.close(), 60_000);

  async function visit(address, { token = TOKENS.admin, ...options } = {}) {
    const origins = token
      ? [{ origin: url.slice(0, -1), localStorage: [{ name: 'logbuddy-token', value: token }] }]
      : [];
    const permissions = ['clipboard-read', 'clipboard-write'];
    const context = await browser.newContext({ permissions, storageState: { cookies: [], origins }, ...options });
    return openTab(context, new URL(address, url).href);
  }

  test("on a phone, a message's link leads through the login to an incident, which two taps resolve", async () => {
    const host = `refused ${HOSTILE}\u202e`;
    lab.log(entry('FATAL', { host, message: `${HOSTILE} ${'x'.repeat(5000)} end` }));
    const firing = await firingOf(host);
    const { page, button, follow, sees, done } = await visit(firing.incidentUrl, { ...PHONE, token: '' });
    await page.getByLabel('Token').fill('wrong');
    await page.keyboard.press('Enter');
    await sees('LogBuddy does not know this token.');
    await page.keyboard.type(`${TOKENS.ann}\n`);

    await sees('Escalates to second at');
    await page.getByRole('link', { name: 'https://wiki.example.com/crash' }).waitFor();
    await sees('This has not got through to on-call.');
    const before = await button('Resolve').boundingBox();
    expect(before.y + before.height).toBeLessThan(PHONE.viewport.height);
    await button('Acknowledge').tap();
    await page.getByRole('region', { name: 'Timeline' }).getByText('Acknowledged by ann').waitFor();
    expect(await button('Resolve').boundingBox()).toEqual(before);
    await page.getByRole('button', { name: /^Show all/ }).tap();
    expect(await page.locator('.logs code').textContent()).toBe(firing.data[0].logs[0].replace('\u202e', '\\u202e'));
    await button('Send again').tap();
    await sees('2 attempts');
    await button('Resolve').tap();
    await page.getByRole('region', { name: 'Response' }).getByText('Resolved by ann').waitFor();
    expect((await lab.api(`/api/v1/incidents/${firing.incident}`)).json.state).toBe('resolved');
    lab.log(entry('FATAL', { host }));
    await page.getByRole('link', { name: 'open incident' }).tap();
    await sees('Not acknowledged');
    const { id } = (await lab.api('/api/v1/incidents?state=open&alertName=crash')).json.items[0];
    await page.goto(`${url}?alertName=crash`);
    await sees('1 open incident');
    await post(`/api/v1/incidents/${id}/resolve`);
    await sees('has ended');
    await button('Update list').waitFor();

    const isHarmless = () =>
      !window.hacked && !document.querySelector('main img, main script') && document.documentElement.scrollWidth <= 360;
    expect(await page.evaluate(isHarmless)).toBe(true);
    const pages = {
      Alerts: 'onerror',
      Rules: 'crash on app',
      Sources: 'Open incidents',
      'Dead letters': 'HTTP 404',
      'Audit log': 'ann acknowledged',
    };
    for (const [name, text] of Object.entries(pages)) {
      await follow(name);
      await sees(text);
      expect(await page.evaluate(isHarmless), name).toBe(true);
    }
    await follow('Silences');
    await button('New silence').tap();
    await button('Every week').tap();
    const [box, label] = await Promise.all([
      page.getByLabel('sat').boundingBox(),
      page.getByText('sat', { exact: true }).boundingBox(),
    ]);
    expect([box.width < 25, label.width < 80]).toEqual([true, true]);
    await done();
  });

  test('the keyboard alone runs an incident, which says what inhibits it', async () => {
    lab.log(entry('INFO', { message: 'the line before' }), entry('INFO', { kind: 'db' }));
    await until('the inhibitor', () => hook.notifications.some(({ alertName }) => alertName === 'db-down'));
    lab.log(entry('INFO', { kind: 'slow', host: 'keys' }));
    const { page, sees, pressOn, hasRows, done } = await visit('?alertName=slow', { token: TOKENS.ann });
    await hasRows(1);
    await page.keyboard.type('j\n');
    await sees('Inhibited by db-down of app');
    await sees('Another alert that was firing held it back.');
    await pressOn('db-down of app');
    await page.getByRole('heading', { name: 'db-down' }).waitFor();
    await page.getByRole('region', { name: 'Context from app' }).getByText('the line before').waitFor();
    await pressOn('Acknowledge');
    await sees('Acknowledged by ann');
    await pressOn('Resolve');
    await sees('Resolved by ann');
    await sees('The alert is still firing. If that lasts until');
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Response');
    await done();
  });

  test("a group's link leads to all of its incidents, and a delivery says how far its digest has got", async () => {
    lab.log(...['d1', 'd2', 'd3'].map((host) => entry('INFO', { kind: 'disk', host })), entry('INFO', { kind: 'nag' }));
    const { body } = await until('the digest', () => hook.calls.find(({ body }) => body.digest?.reason === 'group'));
    const { page, click, sees, lacks, rows, hasRows, done } = await visit(body.incidentUrl);
    await hasRows(3);
    await click('Acknowledge all');
    await sees('3 incidents acknowledged.');
    await rows.last().getByRole('link').click();
    await page
      .getByRole('region', { name: 'Deliveries' })
      .getByText(/not delivered.*in a digest/)
      .waitFor();
    refusal = 200;
    await click('Send again');
    await page
      .getByRole('region', { name: 'Deliveries' })
      .getByText(/ sent.*in a digest/)
      .waitFor();

    lab.log(entry('INFO', { kind: 'nag', message: 'again' }));
    await page.goto(`${url}?page=dead-letters&state=pending`);
    await sees('so the repeat is held. It is due at');
    await click('Discard');
    await click('Discard', page.getByRole('dialog'));
    await sees('Discarded 1 notification.');

    await page.goto(`${url}?page=audit`);
    await sees('3 incidents, such as this one');
    await page.goto(`${url}?groupKey=${'0'.repeat(32)}`);
    await sees('Nothing in this group is open');
    await sees('Signed in as admin');
    await lacks('Resolve all');
    await page.goto(body.incidentUrl.slice(0, -1));
    await sees('the link may be cut short');
    await done();
  });

  test('a report keeps its digits, and one from old lines is not called a routing mistake', async () => {
    const reports = await until('two reports', async () => {
      const { items } = (await lab.api('/api/v1/alerts?alertName=took')).json;
      return items.filter(({ total }) => total > 0).length >= 2 && items.filter(({ total }) => total > 0).reverse();
    });
    const { page, sees, lacks, done } = await visit(reports[0].url);
    await page.getByRole('cell', { name: '0.004', exact: true }).waitFor();
    await sees('It comes from old lines');
    await lacks('routes took it');
    await page.goto(reports[1].url);
    await page.getByRole('cell', { name: '10.5', exact: true }).waitFor();
    await done();
  });

  test('controls follow the role, and signing out ends every tab', async () => {
    const { page, click, follow, sees, done } = await visit('', { token: '' });
    const other = await openTab(page.context(), url);
    for (const [tab, token] of [
      [page, TOKENS.bob],
      [other.page, TOKENS.admin],
    ]) {
      await tab.getByLabel('Token').fill(token);
      await tab.keyboard.press('Enter');
    }
    await other.button('Acknowledged').waitFor();
    await page.bringToFront();
    await sees('Signed in as bob, with the role read');
    for (const [name, text] of [
      ['Incidents', 'disks'],
      ['Alerts', 'disks'],
      ['Sources', 'running'],
      ['Silences', 'Nothing is'],
      ['Dead letters', 'HTTP 404'],
    ]) {
      await follow(name);
      await sees(text);
      expect(
        await page.getByRole('button', { name: /Acknowledge|ilence|Stop|Sleep|Reload|Send|Discard/ }).count(),
      ).toBe(0);
    }
    await click('Sign out');
    await other.page.getByLabel('Token').waitFor();
    await other.page.reload();
    await other.page.getByLabel('Token').waitFor();
    await done();
  });

  test('a double click acts once, and no row moves under the pointer', async () => {
    lab.log(entry('FATAL', { host: 'twice' }));
    const { page, click, doubleClick, follow, sees, rows, done } = await visit('?page=alerts&alertName=crash');
    await rows.first().filter({ hasText: 'twice' }).hover();
    lab.log(entry('FATAL', { host: 'newer' }));
    await sees('Show newer');
    await doubleClick('Silence 1h', () => sees('Silenced until'));
    expect(await silences()).toMatchObject([{ alertName: 'crash', dataSource: 'app', group: { host: 'twice' } }]);
    expect(page.url()).toContain('page=alerts');
    await click('Undo');
    await sees('The silence has ended');
    expect(await silences()).toEqual([]);

    await post('/api/v1/silences', { alertName: 'crsh', endsAt: '2999-01-01T00:00:00Z' });
    await follow('Silences');
    await sees('It covers nothing: no alert is named "crsh"');
    await click('New silence');
    await page.getByLabel('Only where host is').fill('twice');
    await page.getByRole('dialog').getByRole('button', { name: 'Silence', exact: true }).dblclick();
    await sees('2 silences');
    await doubleClick('End', () => sees('1 silence'));
    expect(await silences()).toMatchObject([{ group: { host: 'twice' } }]);

    await follow('Sources');
    await doubleClick('Stop table', () => sees('Reading 1 of 2'));
    await click('Start table');
    await sees('2 of 2 sources running');
    await follow('Audit log');
    await sees('admin stopped the source');
    const { items } = (await lab.api('/api/v1/audit?action=silence.add&by=admin&limit=3')).json;
    expect(new Set(items.map(({ target }) => target)).size).toBe(3);
    await done();
  });

  test('the form for a silence keeps what was typed, and speaks in its own words', async () => {
    const { page, click, sees, done } = await visit('?page=silences&alertName=crash');
    await page.getByLabel('Only where host is').fill('web-1');
    await page.getByLabel('Alert', { exact: true }).fill('');
    await sees('This silences every alert of all sources, where host is web-1.');
    await page.getByLabel('Duration').fill('3600');
    await click('Silence');
    await sees('Give a duration with its unit');
    await click('Every week');
    await page.getByLabel('sat').check();
    await page.getByLabel('Time zone').fill('Mars');
    await click('Silence');
    await sees('“Mars” is not a time zone');
    await page.getByLabel('Time zone').fill('UTC');
    await click('Silence');
    await sees('sat, 22:00 to 06:00');
    const [silence] = await silences();
    expect([silence.alertName, silence.group, silence.weekly.days]).toEqual([undefined, { host: 'web-1' }, ['sat']]);
    await done();
  });

  test('counts are those of their lists, and the address keeps the period, the pause and the place', async () => {
    lab.log(...range(60).map((n) => entry('FATAL', { host: `many-${n}` })));
    await firingOf('many-59');
    const { page, click, sees, rows, hasRows, done } = await visit('?page=sources', { timezoneId: 'Asia/Tokyo' });
    const tile = page.getByRole('link', { name: /^Fired in the last hour \d/ });
    const count = await tile.locator('b').textContent();
    await tile.click();
    await sees(`${count} notifications`);
    await page.getByRole('slider', { name: `Timeline: ${count} notifications` }).waitFor();

    await click('Pause');
    const opened = await rows.nth(30).getByRole('link').first().getAttribute('href');
    await rows.nth(30).scrollIntoViewIfNeeded();
    const { y } = await rows.nth(30).boundingBox();
    await rows.nth(30).getByRole('link').first().click();
    lab.log(entry('FATAL', { host: 'meanwhile' }));
    await Promise.all([sees('Its incident and timeline'), firingOf('meanwhile')]);
    await sees(/^https:..many-\d+\.example$/);
    expect(await page.getByRole('link', { name: 'https://many' }).count()).toBe(0);
    await page.goBack();
    await sees('Show newer');
    await sees('Resume');
    expect(await page.locator(':focus').getAttribute('href')).toBe(opened);
    expect((await rows.nth(30).boundingBox()).y).toBeCloseTo(y, -1);
    await click('Silence 1h', rows.last());
    await rows.last().getByText('Silenced until').waitFor();
    await click('Resume');

    let release: () => void;
    await page.route(
      '**/api/v1/alerts?*',
      (route) => new Promise((resolve) => (release = resolve)).then(() => route.continue()),
      { times: 1 },
    );
    await page.getByLabel('Status').selectOption('firing now');
    await page.locator('[aria-busy="true"] .list-bar').waitFor();
    (await until('the request', () => release))();
    const { total } = (await lab.api('/api/v1/alerts?active=true&range=1h')).json;
    await hasRows(total);
    await page.getByRole('slider', { name: `Timeline: ${total} notification` }).waitFor();

    await page.goto(`${url}?page=alerts&from=2026-03-01T10:00:00+02:00&to=2026-03-01T09:00`);
    await sees('Nothing fits these filters');
    const shown = (label) => page.getByLabel(label, { exact: true }).inputValue();
    expect([await shown('From'), await shown('To')]).toEqual(['2026-03-01T17:00', '2026-03-01T18:00']);
    const chart = await page.getByRole('slider').boundingBox();
    await page.mouse.move(chart.x + chart.width * (10.5 / 60), chart.y + 20);
    await page.mouse.down();
    await page.mouse.move(chart.x + chart.width * (29.5 / 60), chart.y + 20);
    await page.mouse.up();
    await until('the period', async () => (await shown('To')) === '2026-03-01T17:30');
    expect(await shown('From')).toBe('2026-03-01T17:10');
    await page.getByLabel('To', { exact: true }).fill('2026-03-01T17:00');
    await sees('so the period is empty');
    await done();
  });

  test('among hundreds of rules, the noisiest and the never matched are found, and a changed one counts afresh', async () => {
    lab.log(...range(500).map(() => entry('INFO', { code: 'c287' })), entry('INFO', { command: 'whoami' }));
    await until('the matches', async () => (await lab.status()).rules['code-287'].matches === 500);
    const { page, click, sees, rows, hasRows, done } = await visit('?page=rules');
    await rows.first().getByRole('slider', { name: 'Matches of code-287: 500 lines' }).waitFor();
    await sees('app cannot run 1 imported rule.');
    await page.getByLabel('Kind', { exact: true }).selectOption('imported');
    await page.getByRole('slider', { name: 'Matches of Whoami: 1 line' }).waitFor();
    await page.getByLabel('Kind', { exact: true }).selectOption('');
    await page.getByLabel('Search').fill('code-');
    await page.getByLabel('Matches', { exact: true }).selectOption('never');
    await sees('299 rules');
    await click('Next page');
    await rows.first().getByText('code-50', { exact: true }).waitFor();

    config.rules['code-287'].check.equals = 'another';
    await lab.configure(config);
    await lab.api('/spark/reload-settings');
    await page.goto(`${url}?page=rules&search=code-287&show=never`);
    await hasRows(1);
    await page.getByRole('slider', { name: 'Matches of code-287: 0 lines' }).waitFor();
    await done();
  });

  test('explain says what would keep a firing from being sent, and what it cannot tell', async () => {
    await post('/api/v1/silences', { group: { host: 'quiet' }, endsAt: '2999-01-01T00:00:00Z' });
    lab.log(entry('INFO', { password: 'hunter22', host: 'leaky' }));
    const leaked = await until(
      'the leak',
      async () => (await lab.api('/api/v1/alerts?alertName=leaked')).json.items[0],
    );
    const { page, click, sees, done } = await visit(leaked.url);
    await click('Explain the last');
    await page.getByText(/leak cannot tell/).waitFor();
    await sees('No endpoint takes it');
    await sees(lab.path('logs/app.log'));
    const explain = async (line) => {
      await page.getByLabel('Log line').fill(line);
      await page.keyboard.press('Control+Enter');
    };
    await explain('{"level":"fatal","host":"quiet"}');
    await sees('Held by a silence: a firing would not be sent now.');
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(2500);

    await lab.api('/spark/stop-query/app');
    await explain('{"level":"fatal","host":"loud"}');
    await sees('app is stopped');
    await lab.api('/control-plane/start-query', { method: 'POST', headers: { 'query-id': 'app' } });
    await page.getByLabel('Source').selectOption('table');
    await explain(`${ago(0)},WARN,7`);
    await page.getByRole('region', { name: 'Fields' }).getByText('WARN', { exact: true }).waitFor();
    await done();
  });

  test("a source's page shows what rules miss, and its query becomes a draft that the services take", async () => {
    const { page, click, follow, sees, done } = await visit('?page=sources&source=table');
    lab.append('logs/t.csv', `${ago(40_000)},INFO,1\n`);
    await sees('A rule tests "tok", which no entry that was looked at has. The nearest is "took".');
    await sees(/t\.csv was \d+s behind/);
    await page.goto(`${url}?page=sources&source=app&follow=true`);
    await sees('broken.yml');
    lab.append('logs/app.log', lines(range(3).map(() => entry('WARN', { message: 'tailed', token: 'hunter22' }))));
    await sees('"message":"tailed","token":"***"');
    await page.getByLabel('Query').fill('level:warn AND (');
    await page.keyboard.press('Enter');
    await sees('The query has a fault at column');
    await page.getByLabel('Query').fill('level:warn');
    await page.keyboard.press('Enter');
    await sees('3 of the last');
    await page.getByRole('link', { name: 'Draft an alert' }).click();
    await sees('3 notifications from');

    const editor = page.getByLabel('Draft');
    const draft = (await editor.inputValue()).replace('Endpoints: []', 'Endpoints: [on-call]');
    await editor.fill(draft.replace(/ +source: app\n/, ''));
    await click('Try it');
    await sees('needs "source"');
    await editor.fill(draft);
    await page.reload();
    await click('Copy config');
    await sees('Copied.');
    lab.write('config/conf.d/my-alert.yaml', await page.evaluate(() => navigator.clipboard.readText()));
    await follow('Sources');
    await click('Reload config');
    await sees('The config was reloaded');
    lab.log(entry('WARN'));
    await until('the new alert', () => hook.notifications.some(({ alertName }) => alertName === 'my-alert'));

    await page.goto(`${url}?page=rules&search=errors`);
    await page.getByRole('link', { name: 'Try a change to errors' }).click();
    await editor.fill((await editor.inputValue()).replace('ERROR', 'WARN'));
    await click('Try it');
    await sees('1 notification from');
    await sees('Tried with burst.');
    await done();
  });

  test('every page says when LogBuddy sleeps, reads nothing or hangs', async () => {
    const { page, click, sees, lacks, done } = await visit('?page=sources');
    await click('Sleep…');
    await sees('such as a stopped source’s, are judged as usual');
    await click('30 minutes');
    await sees('LogBuddy is asleep.');
    await click('Wake now');
    await page.getByText('Live', { exact: true }).waitFor();
    lab.write('config/rule.conf', 'rules: { errors: { chek: {} } }');
    await click('Reload config');
    await page.getByRole('dialog').getByText('rule.conf:1').waitFor();
    await page.keyboard.press('Escape');
    await sees('failed, so the old config runs on.');
    await click('Stop app');
    await click('Stop table');
    await sees('No source is being read. app: stopped');
    await lacks(/^Live$/);

    const [ingest, rules] = runs;
    await ingest.stop();
    await sees('the ingest service is not connected');
    rules.child.kill('SIGSTOP');
    try {
      await page.goto(url);
      await page.getByRole('heading', { name: 'Incidents' }).waitFor();
      await page.getByRole('alert').getByText('LogBuddy has not answered for 5 seconds.').first().waitFor();
    } finally {
      rules.child.kill('SIGCONT');
    }
    await sees('open incidents');
    await done();
  });
});
