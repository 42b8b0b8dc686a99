import { buffer } from 'node:stream/consumers';
import type { SourceConfig } from '@logbuddy/config';
import { PLATFORMS } from '@logbuddy/sources';
import { explainLines, quoted, type Verdict } from '@logbuddy/workbench';
import { chooseSource, configOf, type GlobalOptions } from '../config.ts';
import { firstBytes } from '../read/first-bytes.ts';
import { maskingOf } from '../terminal/masking.ts';
import { counted, print } from '../terminal/output.ts';

function reasons(verdicts: Verdict[], indent: string, mask: (found: string) => string): string[] {
  return verdicts.flatMap(({ holds, asked, found, parts = [] }) => [
    `${indent}${holds ? 'yes' : 'no '}  ${asked}${found ? `: ${mask(found)}` : ''}`,
    ...reasons(parts, `${indent}    `, mask),
  ]);
}

async function topOf({ pathInfo }: SourceConfig): Promise<Buffer | undefined> {
  if (pathInfo.platform !== 'FILE_TEXT') return undefined;
  return PLATFORMS.FILE_TEXT!.open(pathInfo, { finite: true, wake() {} })
    .then(async (files) => (await firstBytes(files, 65_536)).bytes)
    .catch(() => undefined);
}

export async function explain(options: GlobalOptions & { source?: string }, [line]: string[]): Promise<void> {
  const config = await configOf(options);
  const source = chooseSource(config, options.source);
  const text = line === '-' ? String(await buffer(process.stdin)) : line!;
  const explained = await explainLines(text, { source, rules: config.rules }, () => topOf(source));

  const masking = maskingOf(config, source);
  for (const [i, { fields: original, rules, unlisted }] of explained.entries()) {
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

    for (const { name, matches, alerts, verdicts } of rules) {
      const use = alerts.length > 0 ? `for ${alerts.join(', ')}` : `no alert of ${source.name} uses it`;
      lines.push('', `${name}: ${matches ? 'matches' : 'does not match'} (${use})`, ...reasons(verdicts, '  ', mask));
    }
    if (unlisted > 0) lines.push('', `${counted(unlisted, 'imported rule')} did not match.`);
    await print(i === 0 ? lines : ['', ...lines]);
  }
}
