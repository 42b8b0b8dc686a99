import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { launchBrowser } from '../../tests/support/browser.mjs';
import { Lab, lines, ROOT, range, seeded } from '../../tests/support/lab.mjs';
import { onPath } from '../../tests/support/programs.mjs';
import { median } from '../support/measure.mjs';
import { readOptions } from '../support/options.mjs';
import { atMost, Table } from '../support/table.mjs';

const { notifications: TOTAL } = readOptions(
  'How fast the API and the console answer with a long history. It exits with 1 if a goal is missed.',
  { notifications: [1_000_000, 'how many the history holds'] },
);
const LIMIT_MILLIS = { route: 100, page: 200 };
const RUNS = 9;
const [RULES, SOURCES] = [4000, 20];
const [HOUR, DAY] = [3_600_000, 86_400_000];
const SEVERITIES = ['info', 'warning', 'error', 'critical'];
const now = Date.now();
const ago = (millis) => new Date(now - millis).toISOString();
const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 32);
const random = seeded(1);

/**
 * The alerts of all rules over 29 days, a few of them far more often than the rest, and then a storm of one alert that
 * is a fifth of all. One alert is rare. One in 200 comes from old lines, so that time and order disagree; one in 20 is still firing, and one in 50 a dead letter.
 * Each firing is an incident of its own.
 */
function outgoingOf(n) {
  const calm = TOTAL * 0.8;
  const kind = n >= calm ? 0 : Math.floor(RULES ** random()) - 1;
  const age =
    n % 200 === 7 ? random() * 29 * DAY : n >= calm ? ((TOTAL - n) / TOTAL) * HOUR : 29 * DAY * (1 - n / calm);
  const timestamp = ago(Math.floor(age));
  const line = JSON.stringify({ timestamp, level: 'ERROR', user: `u${n}`, message: 'POST /checkout failed: refused' });
  const message = {
    id: hash(`id ${n}`),
    key: hash(`key ${n}`),
    status: kind % 10 === 9 && n % 2 ? 'resolved' : 'firing',
    type: 'count',
    alertName: n % 100_000 === 3 ? 'rare' : `alert-${kind}`,
    dataSource: `source-${kind % SOURCES}`,
    severity: SEVERITIES[kind % 4],
    summary: `3 × errors within 1m (user=u${n})`,
    labels: {},
    group: { user: `u${n}` },
    timestamp,
    suppressed: 0,
    data: [{ ruleName: 'errors', timestamp, count: 3, logs: [line, line, line] }],
  };
  const isOpen = n % 20 === 0;
  const timeline = [{ at: now, event: 'opened' }, ...(isOpen ? [] : [{ at: now, event: 'expired' }])];
  const incident = {
    ...{ id: message.id, key: message.key, source: message.dataSource, alert: message.alertName, lasting: isOpen },
    ...{ state: isOpen ? 'firing' : 'resolved', current: isOpen, count: 1, firedAt: now, alsoTold: [], timeline },
    groupKeys: [hash(`group ${message.alertName}`)],
  };
  const incidents = message.status === 'firing' ? [{ incident, isChanged: true }] : [];
  return { message, endpoints: n % 50 === 1 ? ['hook'] : [], silenced: false, incidents };
}

/** Through the store's own interface, which is bundled for this since the command does not export it. */
async function fill(lab) {
  const outfile = lab.path('store.mjs');
  fs.symlinkSync(`${ROOT}/node_modules`, lab.path('node_modules'));
  const contents = "export * from './database.ts'; export * from './sql-store.ts';";
  const stdin = { contents, resolveDir: `${ROOT}/services/rules/src/store` };
  await build({ stdin, outfile, bundle: true, format: 'esm', platform: 'node', external: ['libsql'] });
  const { Database, SqlStore } = await import(pathToFileURL(outfile));
  const store = new SqlStore(new Database(lab.path('data')));
  for (let from = 0; from < TOTAL; from += 50_000)
    await store.history.record(
      range(Math.min(50_000, TOTAL - from)).map((i) => outgoingOf(from + i)),
      now,
    );
  const ids = (await store.outbox.waiting('hook', 0, TOTAL)).map(({ id }) => id);
  await store.outbox.change('hook', [{ kind: 'bury', ids, reason: 'HTTP 404' }]);
  await store.close();
}

const OLD_ID = hash('id 1001');
const ROUTES = [
  'alerts',
  'alerts?limit=1000',
  `alerts?cursor=${TOTAL / 10}`,
  'alerts?alertName=rare',
  'alerts?source=source-7',
  'alerts?status=resolved',
  'alerts?status=firing&limit=1000',
  'alerts?source=source-0&severity=critical',
  `alerts?from=${ago(20 * DAY)}&to=${ago(20 * DAY - HOUR)}`,
  `alerts?from=${ago(20 * DAY)}&to=${ago(20 * DAY - 1)}`,
  `alerts?from=${ago(HOUR / 10)}&to=${ago(HOUR / 10 - 1)}`,
  `alerts?alertName=alert-0&to=${ago(28 * DAY)}`,
  `alerts?from=${ago(29 * DAY)}`,
  'alerts?range=1h&status=firing',
  'alerts?range=7d',
  `alerts?to=${ago(25 * DAY)}`,
  'timeline?range=all&active=true',
  'timeline?range=all&source=source-7',
  'timeline?range=30d&alertName=alert-0',
  `timeline?from=${ago(5 * DAY)}&to=${ago(HOUR / 10)}`,
  'alerts?active=true',
  'alerts?active=true&alertName=rare',
  `alerts/${OLD_ID}`,
  ...['1h', '24h', '7d', '30d', 'all'].map((span) => `timeline?range=${span}`),
  ...['', '?state=open', '?state=acknowledged', '?state=resolved', '?alertName=rare', '?source=source-7'].map(
    (query) => `incidents${query}`,
  ),
  'incidents?state=open&alertName=alert-0',
  'incidents?state=resolved&source=source-0',
  ...['alert-0', 'rare'].map((alert) => `incidents?state=open&groupKey=${hash(`group ${alert}`)}`),
  `incidents/${OLD_ID}`,
  'deliveries?state=dead',
  'deliveries?state=pending',
  'deliveries?endpoint=other',
  'catalogue/rules?range=24h&sort=most',
  'catalogue/rules?search=code-39&sort=name',
  'catalogue/alerts?sort=most',
  'catalogue/names',
  'throughput?range=24h',
  'silences',
  'status',
];

/** Each with what it shows once it has loaded. */
const PAGES = {
  '': ['.notification'],
  [`?incident=${OLD_ID}`]: ['.timeline', '.logs'],
  '?page=sources': ['.source .bars', '.tile'],
  '?page=sources&source=source-7': ['.bars', '.logs'],
  [`?groupKey=${hash('group alert-0')}`]: ['.notification'],
  '?page=workbench&source=source-7': ['textarea'],
  '?page=audit': ['.empty strong'],
  '?page=rules&list=alerts': ['.notification'],
  '?page=alerts': ['.notification', '.chart'],
  '?page=alerts&range=30d&alertName=rare': ['.notification', '.chart'],
  [`?notification=${OLD_ID}`]: ['.logs'],
  '?page=rules': ['.rule'],
  '?page=silences': ['.empty strong'],
  '?page=dead-letters': ['.notification'],
};

/** In the browser: from following a link to the first frame that has the page's data. */
async function visit([query, selectors]) {
  const show = (to) => {
    window.history.pushState(null, '', to || './');
    window.dispatchEvent(new PopStateEvent('popstate'));
  };
  show(query.includes('workbench') ? '?page=audit' : '?page=workbench');
  await new Promise((resolve) => setTimeout(resolve, 150));
  const start = performance.now();
  show(query);
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - start > 10_000) throw new Error(`${query} does not show ${selectors}`);
  } while (document.querySelector('[aria-busy=true]') || !selectors.every((one) => document.querySelector(one)));
  return performance.now() - start;
}

/** The CPU time of the services' main thread, which other work on the machine does not inflate. */
function cpuMillis() {
  return Number(fs.readFileSync(`/proc/${lab.runs[0].child.pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;
}

/** `moreCpu` gives the browser's. */
async function report(name, limit, time, moreCpu = async () => 0) {
  const [times, cpu] = [[], cpuMillis() + (await moreCpu())];
  for (let run = 0; run < RUNS; run++) times.push(await time());
  const cpuEach = (cpuMillis() + (await moreCpu()) - cpu) / RUNS;
  const misses = table.print(name, [times[0], atMost(limit, median(times)), Math.max(...times), cpuEach]);
  if (misses.length > 0) process.exitCode = 1;
}

const lab = new Lab();
let browser;
let table;
try {
  const hook = await lab.hook();
  const source = (s) => ({
    path: lab.write(`logs/${s}.log`, lines(range(2000).map((n) => ({ timestamp: ago(2000 - n), code: 'none' })))),
    logFormat: { logType: 'JSON' },
    alertData: Object.fromEntries(
      range(RULES / SOURCES)
        .map((a) => s + SOURCES * a)
        .map((n) => [`alert-${n}`, { requiredRules: [`code-${n}`], alertEndpoints: ['hook'] }]),
    ),
  });
  await lab.configure({
    app: { endpoints: { hook: { url: hook.url } } },
    rules: Object.fromEntries(range(RULES).map((n) => [`code-${n}`, { check: { field: 'code', equals: `c${n}` } }])),
    sources: Object.fromEntries(range(SOURCES).map((s) => [`source-${s}`, source(s)])),
  });
  await fill(lab);
  console.log(`${TOTAL} notifications, ${Math.round(fs.statSync(lab.path('data/logbuddy.db')).size / 1e6)} MB`);
  lab.env.LOGBUDDY_DATA_DIR = lab.path('data');
  await lab.up();

  table = new Table({ 'first, ms': 0, 'median, ms (goal)': 0, 'worst, ms': 0, 'CPU ms': 0 }, ROUTES);
  for (const route of ROUTES) {
    await report(route, LIMIT_MILLIS.route, async () => {
      const start = performance.now();
      const { status, text } = await lab.api(`/api/v1/${route}`);
      if (status !== 200) throw new Error(`${route}: ${text}`);
      return performance.now() - start;
    });
  }
  const chromium = onPath('chromium');
  if (!chromium) console.log("The console's pages are skipped: chromium is not on PATH.");
  else {
    browser = await launchBrowser(chromium);
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${lab.ports.gateway}/`);
    await page.waitForSelector('.notification');
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const pageCpu = async () =>
      1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
    for (const entry of Object.entries(PAGES))
      await report(`/${entry[0]}`, LIMIT_MILLIS.page, () => page.evaluate(visit, entry), pageCpu);
  }
} finally {
  await browser?.close();
  await lab.close();
}
