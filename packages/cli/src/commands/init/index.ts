// `logbuddy init`: studies a log, and writes a config that reads it and alerts on its failures.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf, UserError } from '@logbuddy/base';
import { loadConfig } from '@logbuddy/config';
import { logFormatFaults, withDefaults } from '@logbuddy/parse';
import type { GlobalOptions } from '../../config.ts';
import { counted, print, tell } from '../../terminal/output.ts';
import { alertWarnings, chooseAlert } from './alert.ts';
import { APP_FILE, ENDPOINT, ruleFile, sourceFile } from './files.ts';
import { type Guess, guessFormat } from './guess-format.ts';
import { type Place, placeOf, type SampleEntry, share, takeSample } from './sample.ts';

async function study(place: Place, encoding: string | undefined) {
  const [fault] = logFormatFaults(withDefaults({ logType: 'TEXT', encoding }));
  if (fault) throw new UserError(fault.message);
  try {
    const sample = await takeSample(place, encoding);
    const guess = guessFormat(sample, encoding, place.isMany);
    const alert = chooseAlert(guess);
    return { guess, alert, matches: guess.header ? 0 : sample.count(guess.format, alert.check).matches };
  } catch (error) {
    throw new UserError(messageOf(error).replace('set logFormat.encoding to', 'run init with --encoding'), 1);
  }
}

/** A source's name, from the last part of its location that has one: `app` for app.log.gz, `nginx` for nginx/*.log. */
function nameOf({ location }: Place): string {
  const stems = location.split(sep).map((part) => part.replace(/(?<=.)\..*/, '').replace(/\W+/g, '-'));
  const stem = stems.map((each) => each.replace(/^-|-$/g, '')).findLast(Boolean) ?? 'log';
  return stem.toLowerCase().slice(0, 40);
}

function summary(given: string, { format, preset, entries, header }: Guess, matches: number): string[] {
  const type = preset ? `the preset ${preset.name}` : [format.logType].flat().join(' and ');
  const heading = `${given} reads as ${type}${format.envelope ? ` in the ${format.envelope} envelope` : ''}.`;
  if (header) return [`${heading} It has ${counted(header.length, 'column')} and no rows yet.`];
  const percent = (holds: (entry: SampleEntry) => unknown) => `${Math.floor(100 * share(entries, holds))}%`;
  const records = counted(entries.length, 'record');
  return [
    `${heading} Of ${records} at its start, ${percent((entry) => !entry.parseError)} parse, ` +
      `${percent((entry) => entry.timestamp)} have a time and ${percent((entry) => entry.level)} have a level.`,
    `The alert matches ${matches} of ${records}.`,
  ];
}

export async function init(options: GlobalOptions & { encoding?: string }, [given, ...more]: string[]): Promise<void> {
  if (more.length > 0) throw new UserError('init takes one file, folder or glob: put a glob in quotes');
  const place = placeOf(given!);
  const { guess, alert, matches } = await study(place, options.encoding);
  const dir = resolve(options.config || process.env.LOGBUDDY_CONFIG_DIR || 'config');
  const has = (name: string) => existsSync(join(dir, name));
  const load = () => loadConfig(dir, { env: process.env, sends: false });

  // A config that is already there is never changed: the new source gets a file of its own beside it.
  const existing = has('ds.conf') || has('rule.conf') || has('conf.d') ? load() : undefined;
  const stem = nameOf(place);
  const taken = (name: string) =>
    existing?.sources.has(name) || existing?.rules[`${name}-errors`] || has(`conf.d/${name}.yaml`);
  let name = stem;
  for (let i = 2; taken(name); i++) name = `${stem}-${i}`;

  const fresh = !existing && !has('app.conf');
  const source = sourceFile(name, place, guess, alert, fresh ? ENDPOINT : undefined);
  const rules = ruleFile(name, alert);
  const files = existing
    ? { [`conf.d/${name}.yaml`]: [...source, '', ...rules] }
    : { 'ds.conf': source, 'rule.conf': rules, ...(fresh && { 'app.conf': APP_FILE }) };
  for (const [path, lines] of Object.entries(files)) {
    try {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), `${lines.join('\n')}\n`, { flag: 'wx' });
    } catch (error) {
      throw new UserError(`cannot write the config: ${messageOf(error)}`, 1);
    }
  }
  const { sources } = load();

  const shown = relative('.', dir).startsWith('..') ? dir : relative('.', dir) || '.';
  const config = options.config ? ` --config ${/^[\w./-]+$/.test(shown) ? shown : JSON.stringify(shown)}` : '';
  const flags = `${config}${sources.size > 1 ? ` --source ${name}` : ''}`;
  await print([
    ...summary(given!, guess, matches),
    `Wrote ${Object.keys(files).join(', ')} in ${shown}.`,
    '',
    `  logbuddy parse${flags}    shows how each line is read`,
    `  logbuddy replay${flags}   shows the alerts that this log would have raised`,
    `  logbuddy up${config.padEnd(flags.length)}       follows the log and sends alerts`,
  ]);
  for (const warning of [...guess.doubts, ...alertWarnings(guess, alert, matches)]) tell(`warning: ${warning}`);
}
