import { buffer } from 'node:stream/consumers';
import { alertsByName, type Config, type SourceConfig } from '@logbuddy/config';
import { nameUnder } from '@logbuddy/engine';
import { matchingRoutes, routedOf } from '@logbuddy/notify';
import { capabilitiesOf, PLATFORMS } from '@logbuddy/sources';
import { explainLines, quoted, type Verdict } from '@logbuddy/workbench';
import { chooseSource, configOf, type GlobalOptions } from '../config.ts';
import { firstBytes } from '../read/first-bytes.ts';
import { maskingOf } from '../terminal/masking.ts';
import { counted, print } from '../terminal/output.ts';

function reasons(verdicts: Verdict[], indent: string, mask: (found: string) => string): string[] {
  return verdicts.flatMap(({ holds, unknown, asked, found, parts = [] }) => [
    `${indent}${unknown ? '?  ' : holds ? 'yes' : 'no '}  ${asked}${found ? `: ${mask(found)}` : ''}`,
    ...reasons(parts, `${indent}    `, mask),
  ]);
}

/** The name and the start of the source's first file. */
async function firstFileOf({ pathInfo }: SourceConfig): Promise<{ part?: string; bytes?: Buffer }> {
  if (!capabilitiesOf(pathInfo.platform).localFiles) return {};
  return PLATFORMS[pathInfo.platform]!.open(pathInfo, { finite: true, wake() {} })
    .then((files) => firstBytes(files, 65_536))
    .catch(() => ({}));
}

/** Whether this alert sends notifications, and the config names no endpoint for any of them. */
function lacksEndpoint({ app, sources }: Config, source: SourceConfig, name: string): boolean {
  const { source: home = source.name, alertName = name } =
    source.exports?.find(({ user }) => nameUnder(source.name, user) === name)?.user ?? {};
  const alerts = alertsByName(sources.get(home)!).get(alertName);
  // A silent alert only feeds others.
  if (!alerts) return false;
  return alerts.every((alert) => {
    const routes = matchingRoutes(app.routes, routedOf(home, alertName, alert));
    return alert.alertEndpoints.length === 0 && routes.every(({ endpoints }) => endpoints.length === 0);
  });
}

type ExplainOptions = GlobalOptions & { source?: string; file?: string; rule?: string };

export async function explain(options: ExplainOptions, [line]: string[]): Promise<void> {
  const config = await configOf(options);
  const source = chooseSource(config, options.source);
  const text = line === '-' ? String(await buffer(process.stdin)) : line!;
  const { part, bytes: start } = await firstFileOf(source);
  const { file = part, rule } = options;
  const explained = explainLines(text, { source, rules: config.rules }, { file, start, rule });

  const masking = maskingOf(config, source);
  for (const [i, { fields: original, masked, rules, unlisted }] of explained.entries()) {
    const fields = masking.fields(original);
    const changes = original.map(([, value], at) => [quoted(value), quoted(fields[at]![1])] as const);
    // A verdict quotes the value that it found, as the list of fields does.
    const mask = (found: string) =>
      masking.text(changes.reduce((text, [value, masked]) => text.replace(value, () => masked), found));
    const width = Math.min(
      30,
      fields.reduce((most, [{ length }]) => Math.max(most, length), 0),
    );
    const lines = [
      `As ${source.name} reads it:`,
      ...fields.map(([name, value]) => `  ${name.padEnd(width)}  ${quoted(value)}`),
    ];
    if (!fields.some(([name]) => name === 'timestamp'))
      lines.push('  It has no readable time, so it takes that of the entry before it.');
    if (masked) lines.push('  It has masked secrets (***). The rules saw it before it was masked.');

    for (const { name, matches, unknown, alerts, verdicts } of rules) {
      const use = alerts.length > 0 ? `for ${alerts.join(', ')}` : `no alert of ${source.name} uses it`;
      const result = unknown ? 'cannot tell' : matches ? 'matches' : 'does not match';
      lines.push('', `${name}: ${result} (${use})`, ...reasons(verdicts, '  ', mask));
      for (const alert of matches ? alerts : [])
        if (lacksEndpoint(config, source, alert))
          lines.push(`  No endpoint takes ${alert}: a firing is sent to nobody.`);
    }
    if (unlisted > 0) lines.push('', `${counted(unlisted, 'more rule')} did not match. --rule NAME shows one.`);
    if (rules.some(({ matches, alerts }) => matches && alerts.length > 0))
      lines.push('', "Silences and stopped sources are known only to the services: see the console's workbench.");
    await print(i === 0 ? lines : ['', ...lines]);
  }
}
