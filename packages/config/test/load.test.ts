import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ConfigFile } from '../src/document.ts';
import { loadConfig } from '../src/index.ts';

const DS = 'dataSources:\n  app: {path: app.log, logFormat: {logType: JSON}}\n';
const RULES = 'rules:\n  errors: {check: {level: ERROR}}\n';

function load(files, options = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'logbuddy-config-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  if (!files['conf.d']) mkdirSync(join(dir, 'conf.d'));
  for (const [name, content] of Object.entries({ 'ds.conf': DS, 'rule.conf': RULES, ...files })) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    if (content !== undefined) writeFileSync(join(dir, name), content);
  }
  try {
    return { dir, faults: [], ...loadConfig(dir, { env: {}, sends: true, ...options }) };
  } catch (error) {
    if (!error.faults) throw error;
    return error;
  }
}

test('a config in the long JSON form loads, with defaults filled in and paths made absolute', () => {
  const source = {
    name: 'app-logs',
    path: '/ignored.log',
    pathInfo: { platform: 'FILE_TEXT', location: 'input', options: { MAXFILESPERTRIGGER: '1' } },
    logFormat: {
      logType: 'JSON',
      defaultFields: { timestampFormat: 'yyyy-MM-dd HH:mm:ss' },
      customFields: { id: 'STRING' },
    },
    requiredRules: ['errors'],
    alertData: {
      a: {
        alertName: 'a',
        requiredRules: ['errors'],
        timeWindowMillis: 60000,
        alertEndpoints: ['http://localhost:9000/'],
      },
    },
    schedule: { delayAfterStartUpMillis: 'PT1S', intervalsMillis: [5, '1m30s'] },
  };
  const { dir, app, sources, warnings } = load({
    'ds.conf': JSON.stringify({ dataSources: { 'app-logs': source } }, null, '\t'),
  });
  expect(warnings).toEqual([]);
  expect(app).toMatchObject({
    gatewayPort: 8000,
    bindHost: '127.0.0.1',
    grpcSettings: { serverPort: 9090, maxLinesPerReq: 8192 },
  });
  expect(sources.get('app-logs')).toMatchObject({
    pathInfo: { location: join(dir, 'input'), options: { maxFilesPerTrigger: 1 } },
    maxOutOfOrderMillis: 2000,
    schedule: { delayAfterStartUpMillis: 1000, intervalsMillis: [5, 90_000] },
  });
});

test('every fault is reported at once, each with its file, line, key and cause', () => {
  const { faults } = load({
    'app.conf': 'gatewayPort: high\n',
    'ds.conf': `dataSources:
  app:
    name: other
    path: app.log
    logFormat: {logType: JSON, timeZone: Mars/Olympus, delimiter: ";"}
    alertData:
      a:
        requiredRules:
          - broken
          - erors
      b: {requiredRules: [errors], timeWindowMillis: soon}
  bare: {logFormat: {logType: XML}}
`,
    'rule.conf': `${RULES}  broken:\n    check: {pattern: "("}\n    logTargetCont: 2\n  mixed: {check: {level: WARN, field: a}}\n`,
  });
  const expected = [
    /^app.conf:1: gatewayPort: must be a whole number$/,
    /^ds.conf:3: dataSources.app.name: must equal its key, "app"$/,
    /^ds.conf:5: dataSources.app.logFormat.delimiter: does not apply to JSON$/,
    /^ds.conf:5: dataSources.app.logFormat.timeZone: .*Mars/,
    /^ds.conf:10: .*requiredRules.1: no rule is named "erors"; the nearest is "errors"$/,
    /^ds.conf:11: .*timeWindowMillis: "soon" is not a duration/,
    /^ds.conf:12: dataSources.bare.logFormat.logType: "XML" is not one of JSON/,
    /^ds.conf:12: dataSources.bare: needs "pathInfo" or "path"$/,
    /^rule.conf:4: rules.broken.check.pattern: .*[Uu]nterminated group/,
    /^rule.conf:5: rules.broken.logTargetCont: unknown key; the nearest is "logTargetCount"$/,
    /^rule.conf:6: rules.mixed.check: "level" and "field" are different checks/,
  ];
  expect(faults).toEqual(expect.arrayContaining(expected.map((pattern) => expect.stringMatching(pattern))));
});

test.each([
  ['a missing file', undefined, /^rule.conf:1: is missing$/],
  ['a syntax error', '{"rules": {\n"a": {"check": }}', /^rule.conf:2: is not valid JSON or YAML/],
  ['a repeated name', `${RULES}  errors: {check: {level: WARN}}\n`, /^rule.conf:3: "errors" is defined twice$/],
  [
    'a repeated name in JSON',
    '{"rules": {"a": {"check": {"level": "E"}},\n"a": {"check": {"level": "W"}}}}',
    /^rule.conf:2: "a" is defined twice$/,
  ],
  ['UTF-16', Buffer.from(`\ufeff${RULES}`, 'utf16le'), /save it as UTF-8/],
  ['a list', '- a\n', /must hold keys and values/],
  ['an empty rule', 'rules:\n  errors:\n', /^rule.conf:2: rules.errors: needs "check"/],
  ['an operator with no value', 'rules:\n  errors: {check: {field: a, gt: 1, lt: }}\n', /check.lt: has no value/],
  [
    'text that YAML takes for a tag',
    `${RULES}  b:\n    check: {field: m, contains: !ok x}\n`,
    /^rule.conf:4: .*! needs quotes/,
  ],
  [
    'text that YAML takes for an alias',
    `${RULES}  b:\n    check: {field: m, equals: *.log}\n`,
    /^rule.conf:4: .*\* needs quotes/,
  ],
  ['a bare variable in braces', 'rules:\n  a: {check: {level: ${LEVEL}}}\n', /^rule.conf:2: .*variable needs quotes/],
  ['a comment in JSON', '{\n// errors\n"rules": {}}', /^rule.conf:2: a comment starts with #/],
  ['a comment above JSON', '// errors\n{\n"rules": {}}', /a comment starts with #/],
  ['a second document', `${RULES}---\n${RULES}`, /^rule.conf:3: .*one document/],
  ['a lone backslash', '{"rules": {"a": {"check": {"pattern": "\\d"}}}}', /each backslash twice/],
  ['a word edge that JSON takes for a backspace', '{"rules": {"a": {"check": {"pattern": "\\bx"}}}}', /backspace/],
  ...['${A:-${B}}', '${A:?needed}', '${A:b}', '${A-b}'].map((text) => [
    `a variable written ${text}`,
    `rules:\n  a: {check: {field: m, equals: "${text}"}}\n`,
    /^rule.conf:2: .*a variable is written/,
  ]),
  ['an alias that holds itself', 'rules: &a {errors: *a}', /^rule.conf:1: /],
])('%s is one clear fault', (_, content, message) => {
  expect(load({ 'rule.conf': content }).faults).toEqual([expect.stringMatching(message)]);
});

test('a value of the wrong kind, anywhere, is a fault and never a crash', () => {
  const alert = {
    requiredRules: ['r', { check: { not: { field: 'a', in: [1] } } }],
    timeWindowMillis: 5,
    groupBy: ['g'],
  };
  const pathInfo = { platform: 'FILE_TEXT', location: 'x', options: {} };
  const files = {
    app: { grpcSettings: { serverPort: 1 }, endpoints: { e: { url: 'http://localhost/' } } },
    ds: {
      dataSources: {
        s: {
          pathInfo,
          logFormat: { logType: 'JSON', defaultFields: {} },
          requiredRules: ['r'],
          alertData: { a: alert },
        },
      },
    },
    rule: { rules: { r: { check: { any: [{ level: 'ERROR' }] } } } },
  };
  let refused = 0;
  const spoil = (node) => {
    for (const [key, value] of Object.entries(node)) {
      for (const wrong of [null, 7, 'text', [null], [[]], { x: [] }]) {
        node[key] = wrong;
        const texts = Object.entries(files).map(([name, file]) => [`${name}.conf`, JSON.stringify(file)]);
        if (load(Object.fromEntries(texts)).faults.length > 0) refused++;
      }
      node[key] = value;
      if (typeof value === 'object') spoil(value);
    }
  };
  spoil(files);
  expect(refused).toBeGreaterThan(150);
});

test('files as people save them load alike', () => {
  const plain = load({}).rules;
  const forms = [
    `\ufeff${RULES}`,
    RULES.replaceAll('\n', '\r\n'),
    `# errors\n${RULES}`.replaceAll('\n', '\r'),
    `---\n# errors\n${RULES}`,
    '{"rules": {"errors": {"check": {"level": "ERROR",},},},}',
  ];
  for (const form of forms) expect(load({ 'rule.conf': form }).rules).toEqual(plain);
});

test('JSON reads as it does through the YAML parser', () => {
  const number = fc.constantFrom('1', '1.0', '1.10', '-0', '1e3', '12345678901234567890');
  const value = fc.oneof(
    number,
    fc.jsonValue({ maxDepth: 2 }).map((json) => JSON.stringify(json)),
  );
  const read = (text) => new ConfigFile(Buffer.from(text), 'x').value;
  fc.assert(fc.property(value, (text) => void expect(read(`{"a": ${text}}`)).toEqual(read(`# YAML\n{"a": ${text}}`))));
});

test('variables are replaced, also where a number is due, and numbers keep their spelling where text is', () => {
  const rules = `rules:
  a: {check: {field: "\${F}", equals: "$\${F}"}, logTargetCount: "\${N:-2}"}
  b: {check: {field: id, in: [1234567890123456701, 007, 1.10, 0x1F, 5], contains: 1.50}}
`;
  expect(load({ 'rule.conf': rules }, { env: { F: 'user', N: '' } }).rules).toMatchObject({
    a: { check: { field: 'user', equals: '${F}' }, logTargetCount: 2 },
    b: { check: { in: ['1234567890123456701', '007', '1.10', '0x1F', 5], contains: ['1.50'] } },
  });
  expect(load({ 'rule.conf': rules }).faults).toEqual([
    'rule.conf:2: rules.a.check.field: the environment variable F is not set',
  ]);
});

test('an unset variable in an endpoint only warns a command that sends nothing', () => {
  const files = { 'app.conf': 'endpoints:\n  chat: {url: "${CHAT_URL}"}\n' };
  const message = 'app.conf:2: endpoints.chat.url: the environment variable CHAT_URL is not set';
  expect(load(files).faults).toEqual([message]);
  expect(load(files, { sends: false }).warnings).toEqual([message]);
});

test.for([
  ['after a key', 'rules:\n  a:\n    logTargetCount:\u00a02\n    check: {level: ERROR}', 3],
  ['as an indent', 'rules:\n\u00a0\u00a0a: {check: {level: ERROR}}', 2],
  ['after a value', 'rules:\n  a:\n    check:\n      level: ERROR\u00a0\n', 4],
])('a pasted no-break space %s is named', ([, rules, line]) => {
  expect(load({ 'rule.conf': rules }).faults).toEqual([expect.stringMatching(`^rule.conf:${line}: has a no-break`)]);
  expect(load({ 'rule.conf': 'rules: {a: {check: {field: m, equals: 1\u00a0000}}} # a:\u00a0b' }).faults).toEqual([]);
});

test('subfolders of conf.d load, but not hidden ones, and a link back to a folder does no harm', () => {
  const rule = (name) => `rules: {${name}: {check: {level: WARN}}}`;
  const { dir, warnings } = load({
    'conf.d/team/deep/a.yaml': rule('a'),
    'conf.d/..data/a.yaml': rule('a'),
    'conf.d/b.yaml/b.yml': rule('b'),
    'conf.d/team/c.json': '{}',
  });
  expect(warnings).toEqual(['conf.d/team/c.json:1: is not read: give it a name that ends in .yaml']);
  symlinkSync('..', join(dir, 'conf.d/team/up'));
  expect(Object.keys(loadConfig(dir, { env: {}, sends: true }).rules)).toEqual(['errors', 'b', 'a']);
  expect(load({ 'conf.d/team/a.yaml': rule('errors') }).faults).toEqual([
    'conf.d/team/a.yaml:1: rules.errors: is already defined at rule.conf:2',
  ]);
});

test('conf.d adds sources, rules and alerts, and faults point into it', () => {
  const team = 'rules:\n  slow: {check: {field: ms, gt: 5}}\nalerts:\n  slow: {source: db, requiredRules: [slow]}\n';
  const files = { 'conf.d/a.yaml': team, 'conf.d/b.yaml': DS.replace('app:', 'db:') };
  expect(load(files).sources.get('db').alertData.slow.requiredRules).toEqual(['slow']);
  const wrong = `${RULES}alerts:\n  slow: {source: db}\n  x: {source: dv}\n  y: {source: app, requiredRules: [ghost]}\nalert: {}\n`;
  expect(load({ ...files, 'conf.d/c.yaml': wrong }).faults).toEqual([
    'conf.d/c.yaml:2: rules.errors: is already defined at rule.conf:2',
    'conf.d/c.yaml:4: alerts.slow: is already defined at conf.d/a.yaml:4',
    'conf.d/c.yaml:5: alerts.x.source: no source is named "dv"; the nearest is "db"',
    expect.stringMatching(/^conf.d\/c.yaml:6: alerts.y.requiredRules.0: no rule is named "ghost"/),
    'conf.d/c.yaml:7: alert: unknown key; the nearest is "alerts"',
  ]);
});

test('aliases, and text that only looks like a variable, load', () => {
  const { rules } = load({ 'rule.conf': 'rules:\n  a: &a {check: {field: m, equals: "${jndi:ldap://x}"}}\n  b: *a\n' });
  expect(rules.b.check.equals).toBe('${jndi:ldap://x}');
});

test.each([{ sigma: { rules: 'r', logsource: { product: 'x' } } }, { lokiRules: { rules: 'r' } }])(
  'a source with %j needs no rule.conf, unless it names a rule',
  (ruleFiles) => {
    const faultsWith = (more) => {
      const app = { path: 'app.log', logFormat: { logType: 'JSON' }, ...ruleFiles, ...more };
      return load({ 'ds.conf': JSON.stringify({ dataSources: { app } }), 'rule.conf': undefined }).faults;
    };
    expect(faultsWith({})).toEqual([]);
    expect(faultsWith({ alertData: { a: { requiredRules: ['ghost'] } } })).toEqual([expect.stringMatching(/ghost/)]);
  },
);

test('a file that is not read, or has nothing in it, is named', () => {
  expect(load({ 'app.yaml': 'redact: x', 'conf.d/team.json': '{}', 'conf.d/README.md': '' }).warnings).toEqual([
    'conf.d/team.json:1: is not read: give it a name that ends in .yaml',
    'app.yaml:1: is not read: rename it to app.conf',
  ]);
  expect(load({ 'rule.conf': undefined, 'rules.conf': RULES }).faults).toEqual([
    'rule.conf:1: is missing: rename rules.conf to rule.conf',
  ]);
  expect(load({ 'conf.d': RULES }).faults).toEqual(['conf.d:1: cannot be read: not a directory']);
  expect(load({ 'ds.conf': '' }).faults).toEqual([expect.stringMatching(/^ds.conf:1: is empty/)]);
  expect(load({ 'ds.conf': '{}' }).faults).toEqual([]);
  expect(load({ 'ds.conf': '', 'conf.d/a.yaml': DS }).faults).toEqual([]);
});

const alertWith = (keys) => ({
  'conf.d/a.yaml': JSON.stringify({
    alerts: { a: { source: 'app', requiredRules: 'errors', alertEndpoints: 'http://localhost/', ...keys } },
  }),
});

test('slips that would send an alert astray are pointed out', () => {
  const routes = 'routes:\n- {match: {source: [ap, logbuddy], alertName: [a, b]}, endpoints: "http://localhost/"}';
  expect(load({ ...alertWith({ groupBy: 'host, user' }), 'app.conf': routes }).warnings).toEqual([
    'app.conf:2: routes.0.match.source: no source is named "ap"; the nearest is "app"',
    'app.conf:2: routes.0.match.alertName: no alert is named "b"; the nearest is "a"',
    expect.stringMatching(/groupBy: names one field with a comma/),
  ]);
  expect(load(alertWith({ alertEndpoints: 'http://localhost/a,http://localhost/b' })).faults).toEqual([
    expect.stringMatching(/holds several URLs/),
  ]);
});

test("Slack's address gets its type under a name too, unless the body is the user's own", () => {
  const url = 'https://hooks.slack.com/services/T/B/x';
  const endpoints = { chat: { url }, own: { url, body: { text: '{{summary}}' } } };
  expect(load({ 'app.conf': JSON.stringify({ endpoints }) }).app.endpoints).toMatchObject({
    chat: { type: 'slack' },
    own: { type: 'webhook' },
  });
});

test('a summary shows no field that is a secret', () => {
  const { sources } = load(alertWith({ summary: '{{fields.user}} {{ fields.db.password }}' }));
  expect(sources.get('app').alertData.a.summary).toBe('{{fields.user}} ***');
});

const sourceAt = (name, platform, location) =>
  `  ${name}: {pathInfo: {platform: ${platform}, location: "${location}"}, logFormat: {logType: JSON}}\n`;

test.each([
  [{ 'ds.conf': DS.replace('app.log', '~/app.log') }, /^ds.conf:2: .*~ is not expanded/],
  [{ 'ds.conf': DS + sourceAt('table', 'DELTA', '~me/table') }, /^ds.conf:3: .*~ is not expanded/],
  [{ 'app.conf': 'tls: {certFile: ~/cert.pem, keyFile: ds.conf}' }, /^app.conf:1: tls.certFile: ~ is not expanded/],
  [
    { 'rule.conf': 'rules:\n  r:\n    check:\n      pattern: [ERROR]' },
    /^rule.conf:4: .*pattern: .*not a list.*quotes/,
  ],
  [{ 'rule.conf': 'rules: {r: {check: {any: [{field: a, equals: [0-9]}]}}}' }, /equals: takes one value/],
  [{ 'app.conf': 'gatewayPort: 8081' }, /^app.conf:1: gatewayPort: port 8081 is also that of serverPort/],
  [{ 'app.conf': 'bindHost: 0.0.0.0\ncontrolPanelServerPort: 9090' }, /also that of grpcSettings.serverPort/],
  [{ 'ds.conf': DS + sourceAt('a', 'SYSLOG', 'tcp://0.0.0.0:8000') }, /^ds.conf:3: .*also that of gatewayPort/],
  [
    { 'ds.conf': DS + sourceAt('a', 'SYSLOG', 'udp://localhost') + sourceAt('b', 'SYSLOG', 'udp://127.0.0.1:514') },
    /^ds.conf:4: .*port 514 is also that of the source "a"/,
  ],
])('what would not work as it is meant is refused: %j', (files, fault) => {
  expect(load(files).faults).toEqual([expect.stringMatching(fault)]);
});

test('what only looks like those is taken', () => {
  const listeners = ['tcp://127.0.0.1', 'udp://0.0.0.0', 'tcp://127.0.0.2', 'udp://[::1]'].map((at, i) =>
    sourceAt(`s${i}`, 'SYSLOG', at),
  );
  const { faults, warnings } = load({
    'app.conf': 'bindHost: 0.0.0.0\ngatewayPort: 8081',
    'ds.conf': DS.replace('app.log', '~app.log') + listeners.join(''),
    'rule.conf': "rules: {r: {check: {any: [{pattern: '[0-9]'}, {field: a, contains: [b]}]}}}",
  });
  expect(faults).toEqual([]);
  expect(warnings).toEqual([expect.stringMatching(/cannot share a machine/)]);
});
