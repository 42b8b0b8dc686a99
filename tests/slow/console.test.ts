import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { launchBrowser } from '../support/browser.mjs';
import { call, findProgram, range, test, until } from '../support/index.ts';

const chromium = findProgram('chromium');
const HOSTILE = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>';
const entry = (level, more = {}) => ({ timestamp: new Date().toISOString(), level, message: 'it broke', ...more });

async function start(lab, answer?) {
  const hook = await lab.hook(answer);
  await lab.configure();
  const url = `http://127.0.0.1:${lab.ports.gateway}/`;
  const config = {
    app: { publicUrl: url, endpoints: { 'on-call': { url: hook.url } } },
    rules: { errors: { check: { level: 'ERROR' }, logTargetCount: 3 }, fatal: { check: { level: 'FATAL' } } },
    alerts: {
      burst: { requiredRules: ['errors'], groupBy: ['host'], timeWindowMillis: '1h', alertEndpoints: ['on-call'] },
      crash: { requiredRules: ['fatal'], groupBy: ['host'], severity: 'critical', alertEndpoints: ['on-call'] },
    },
  };
  await lab.configure(config);
  lab.write('logs/app.log', '');
  return { hook, url, config, run: await lab.up() };
}

test('the files of the console are open, and come with a strict policy', async ({ lab }) => {
  lab.env.LOGBUDDY_TOKEN = 'secret';
  await start(lab);
  for (const route of ['/?notification=x', '/console.js', '/styles.css', '/icon.svg']) {
    const { status, headers } = await call(lab.ports.gateway, route, { headers: { 'sec-fetch-site': 'cross-site' } });
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|data:/);
    expect((await call(lab.ports.gateway, route, { headers: { 'if-none-match': headers.etag } })).status).toBe(304);
  }
  expect((await call(lab.ports.gateway, '/logbuddy.js')).status).toBe(401);
});

test('a silence that names nothing says so, until the config has that name', async ({ lab }) => {
  const { config } = await start(lab);
  const warningOf = async (matchers) => {
    const body = { ...matchers, endsAt: '2999-01-01T00:00:00Z' };
    const { status, json } = await lab.api('/api/v1/silences', { method: 'POST', body });
    expect(status).toBe(201);
    return json.warning;
  };
  expect(await warningOf({ alertName: 'brust' })).toBe('no alert is named "brust"; the nearest is "burst"');
  expect(await warningOf({ dataSource: 'ap' })).toBe('no source is named "ap"; the nearest is "app"');
  expect(await warningOf({ group: { hots: 'a' } })).toMatch(/grouped by "hots"; the nearest is "host"/);
  expect(await warningOf({ alertName: 'burst', dataSource: 'app', group: { host: 'a' } })).toBeUndefined();
  expect(await warningOf({ alertName: 'logbuddy-health', group: { problem: 'late' } })).toBeUndefined();
  await lab.configure({ ...config, alerts: { brust: config.alerts.burst } });
  await lab.api('/spark/reload-settings');
  const [early, , , outdated] = (await lab.api('/api/v1/silences')).json.items;
  expect(early.warning).toBeUndefined();
  expect(outdated.warning).toMatch(/^no alert of "app" is named "burst"/);
});

describe.skipIf(!chromium)('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser(chromium);
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  /** `done` fails for any script error, breach of the policy or outside request. */
  async function visit(url, options = {}) {
    const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (line) => line.type() === 'error' && !/^Failed to load/.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      'request',
      (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()),
    );
    await page.goto(url);
    return {
      page,
      click: (name, within = page) => within.getByRole('button', { name, exact: true }).first().click(),
      follow: (name) => page.getByRole('navigation').getByRole('link', { name }).click(),
      sees: (text) => page.getByText(text).first().waitFor(),
      rows: (count) => until(`${count} rows`, async () => (await page.locator('.notification').count()) === count),
      async done() {
        expect(faults).toEqual([]);
        await page.close();
      },
    };
  }

  test("a notification's link leads through the login to its lines, as text, and its deliveries", async ({ lab }) => {
    lab.env.LOGBUDDY_TOKEN = 'secret';
    let status = 404;
    const { hook, url } = await start(lab, () => status);
    lab.log(entry('FATAL', { host: `${HOSTILE}\u202e`, message: `${HOSTILE} ${'x'.repeat(5000)} end` }));
    const { body } = await until('an attempt', () => hook.calls[0]);
    const phone = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };
    const { page, click, follow, sees, done } = await visit(body.url, phone);
    await page.getByLabel('Token').fill('wrong');
    await page.keyboard.press('Enter');
    await sees('That is not the token.');
    await page.keyboard.type('secret\n');

    await sees('HTTP 404');
    await page.getByRole('button', { name: /^Show all/ }).click();
    expect(await page.locator('.logs code').textContent()).toBe(body.data[0].logs[0].replace('\u202e', '\\u202e'));
    const isHarmless = () =>
      page.evaluate(
        () =>
          !window.hacked &&
          !document.querySelector('main img, main script') &&
          document.documentElement.scrollWidth <= window.innerWidth,
      );
    expect(await isHarmless()).toBe(true);
    status = 200;
    await click('Send again');
    await page.getByText('sent', { exact: true }).waitFor();
    await click('Explain the last');
    await sees('fires at every match of fatal');
    expect(await isHarmless()).toBe(true);
    for (const [name, text] of [
      ['Overview', 'onerror'],
      ['Alerts', 'onerror'],
      ['Rules', 'crash on app'],
    ]) {
      await follow(name);
      await page.getByRole('heading', { name, level: 1 }).waitFor();
      await sees(text);
      expect(await isHarmless()).toBe(true);
    }

    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const dark = await background();
    await click('Theme: auto');
    await page.goto(`${url}?notification=gone`);
    await sees('This notification is not in history');
    expect(await background()).not.toBe(dark);
    await click('Sign out');
    await page.reload();
    await page.getByLabel('Token').waitFor();
    await done();
  });

  test('alerts come in live, and can be filtered, paged, silenced and discarded', async ({ lab }) => {
    const { url } = await start(lab, ({ body }) => (body.group.host === 'refused' ? 404 : 200));
    const { page, click, follow, sees, rows, done } = await visit(`${url}?page=alerts`);
    await sees('No alert has fired yet');
    await sees('Live');
    lab.log(
      ...range(52).map((n) => entry('FATAL', { host: `h${n}` })),
      ...range(3).map(() => entry('ERROR', { host: 'web' })),
    );
    await rows(50);
    await click('Older');
    await rows(3);
    await page.getByLabel('Severity').selectOption('error');
    await rows(1);
    await page.getByRole('slider', { name: 'Timeline: 1 notification' }).press('Home');
    await page.keyboard.press('Enter');
    await sees('Nothing fits these filters');
    await page.goBack();
    await rows(1);

    await click('Silence 1h');
    await sees('Silenced until');
    const silences = async () => (await lab.api('/api/v1/silences')).json.items;
    expect(await silences()).toMatchObject([{ alertName: 'burst', dataSource: 'app', group: { host: 'web' } }]);
    lab.log(...range(3).map(() => entry('ERROR', { host: 'web' })));
    await sees('held by a silence');
    await click('Undo');
    await sees('The silence has ended');
    await page.keyboard.type('j\n');
    await sees('A silence held it back');

    await page.getByRole('link', { name: 'Silence…' }).click();
    await page.getByLabel('Duration').fill('soon');
    await click('Silence');
    await sees('Give a duration such as');
    await click('Every week');
    await page.getByLabel('sat').check();
    await click('Silence');
    await sees('sat, 22:00 to 06:00');
    expect(await silences()).toMatchObject([{ alertName: 'burst', group: { host: 'web' }, weekly: { days: ['sat'] } }]);
    await click('End');
    await sees('Nothing is silenced');

    lab.log(entry('FATAL', { host: 'refused' }));
    await follow('Dead letters');
    await click('Discard all');
    await click('Discard', page.getByRole('dialog'));
    await sees('No dead letters');
    const [refused] = (await lab.api('/api/v1/alerts?alertName=crash')).json.items;
    await page.goto(refused.url);
    await sees('It was deleted before it got through');
    await done();
  });

  test('a page loads beside the status, and the keyboard keeps its place through a silence', async ({ lab }) => {
    const { url } = await start(lab);
    lab.log(...['a', 'x'.repeat(3000), 'c'].map((host) => entry('FATAL', { host })));
    const { page, follow, sees, rows, done } = await visit(`${url}icon.svg`);
    await page.route('**/api/v1/status', () => {});
    await Promise.all([page.waitForRequest(/v1\/alerts/), page.goto(`${url}?page=alerts`)]);
    await rows(3);
    await page.unroute('**/api/v1/status');
    await sees('Live');

    await page.keyboard.type('jj');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await sees('Silenced until');
    await page.keyboard.type('j');
    expect(await page.locator('.notification:focus-within .pair').textContent()).toBe('host=a');

    await lab.api('/api/v1/silences', { method: 'POST', body: { alertName: 'crsh', endsAt: '2999-01-01T00:00:00Z' } });
    await follow('Silences');
    await sees('It covers nothing: no alert is named "crsh"');
    await done();
  });

  test("it says that a cluster's store is away, when status has no deliveries", async ({ lab }) => {
    const { url } = await start(lab);
    const { deliveries, ...status } = (await lab.api('/api/v1/status')).json;
    Object.assign(status.sources[0], { state: 'failing', error: 'PostgreSQL is down' });
    const { page, follow, sees, done } = await visit(`${url}icon.svg`);
    await page.route('**/api/v1/status', (route) => route.fulfill({ json: status }));
    await page.goto(url);
    await page.getByRole('alert').getByText('PostgreSQL is down').waitFor({ timeout: 10_000 });
    await follow('Dead letters');
    await sees('Given up on');
    await done();
  });

  test('the overview commands the services, and says when they are away', async ({ lab }) => {
    const { url, run, config } = await start(lab);
    const { page, click, sees, done } = await visit(url);
    lab.log(...range(7).map(() => entry('INFO')));
    await page.getByRole('slider', { name: 'Throughput of app: 7 records' }).waitFor();
    await click('Sleep…');
    await click('30 minutes');
    await sees('LogBuddy is asleep.');
    expect((await lab.api('/api/v1/status')).json.sleepingUntil).toBeDefined();
    await click('Wake now');
    await page.getByText('LogBuddy is asleep.').waitFor({ state: 'detached' });
    await click('Stop app');
    await sees('1 stopped');
    await click('Start app');
    await sees('all are being read');
    lab.write('config/rule.conf', 'rules: { errors: { chek: {} } }');
    await click('Reload config');
    await sees('rule.conf:1');
    await page.keyboard.press('Escape');

    await run.stop();
    await sees('The control panel does not answer.');
    const quiet = { type: 'absence', requiredRules: ['fatal'], timeWindowMillis: 500, alertEndpoints: ['on-call'] };
    await lab.configure({ ...config, alerts: { quiet }, source: { maxOutOfOrderMillis: 0 } });
    await lab.up();
    await page.getByRole('region', { name: 'Firing now' }).getByText('no fatal for').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
    await done();
  });

  test('every page says when the ingest service is away', async ({ lab }) => {
    await lab.configure();
    lab.write('logs/app.log', '');
    const runs = ['ingest', 'rules', 'control-panel'].map((name) => lab.start([name]));
    await lab.ready(...runs);
    await until('the source', async () => (await lab.status()).state === 'running');
    const { page, sees, done } = await visit(`http://127.0.0.1:${lab.ports.gateway}/?page=alerts`);
    await sees('No alert has fired yet');
    expect(await page.getByRole('alert').count()).toBe(0);
    await runs[0].stop();
    await sees('No source is being read. app: the ingest service is not connected');
    await done();
  });

  test('a draft from the workbench is config that the services take', async ({ lab }) => {
    const { url, hook } = await start(lab);
    lab.log(entry('WARN'), entry('WARN'), entry('WARN'), entry('ERROR', { host: 'a' }));
    await lab.committed(4);
    const { page, click, follow, sees, done } = await visit(`${url}?page=rules`);
    await page.getByRole('slider', { name: 'Matches of errors: 1 line' }).waitFor();
    await follow('Workbench');
    await page.getByLabel('Log line').fill('{"level":"warning","host":"a"}');
    await page.keyboard.press('Control+Enter');
    await sees('level is "WARN"');
    await sees('1 of 3 × errors within 1h');

    await click('Try a draft');
    const editor = page.getByLabel('Draft');
    const draft = (await editor.inputValue()).replace('ERROR', 'WARN').replace('Endpoints: []', 'Endpoints: [on-call]');
    await editor.fill(draft.replace('groupBy', 'groupby'));
    await click('Try it');
    await sees('the nearest is "groupBy"');
    await editor.fill(draft);
    await click('Try it');
    await sees('1 notification from 4 records');
    await click('Copy config');
    await sees('Copied.');
    lab.write('config/conf.d/my-alert.yaml', await page.evaluate(() => navigator.clipboard.readText()));
    await follow('Overview');
    await click('Reload config');
    await sees('The config was reloaded.');
    lab.log(entry('WARN'), entry('WARN'), entry('WARN'));
    expect(await hook.received(1)).toMatchObject([{ alertName: 'my-alert' }]);

    // So is one that starts from a rule of the config. The same name twice would be refused.
    lab.write('config/conf.d/my-alert.yaml', 'rules: { errors: { check: { level: WARN } } }');
    expect((await lab.api('/spark/reload-settings')).status).toBe(400);
    await follow('Rules');
    await page.locator('.rule', { hasText: 'FATAL' }).getByRole('link', { name: /^Try/ }).click();
    lab.write('config/conf.d/my-alert.yaml', await editor.inputValue());
    expect((await lab.api('/spark/reload-settings')).status).toBe(200);
    await done();
  });
});
