import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { messageOf, UserError } from '@logbuddy/base';
import { loadConfig } from '@logbuddy/config';
import { logFormatFaults, withDefaults } from '@logbuddy/parse';
import { openFiles } from '@logbuddy/sources';
import type { GlobalOptions } from '../../config.ts';
import { firstBytes } from '../../read/first-bytes.ts';
import { counted, print, tell } from '../../terminal/output.ts';
import { APP_FILE, ENDPOINT, ruleFile, sourceFile } from './files.ts';
import { type Guess, guessFormat, type Seen, share } from './guess-format.ts';

const SAMPLE_BYTES = 256 * 1024;

async function study(file: string, encoding: string | undefined): Promise<Guess> {
  const [fault] = logFormatFaults(withDefaults({ logType: 'TEXT', encoding }));
  if (fault) throw new UserError(fault.message);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new UserError(`init needs a log file to follow, and ${file} ${stats ? 'is not one' : 'does not exist'}`);
  try {
    const source = await openFiles([file], { finite: true, wake() {} });
    const { bytes, whole } = await firstBytes(source, SAMPLE_BYTES);
    const guess = guessFormat(bytes, file, encoding);
    // The sample ends in the middle of a record.
    if (!whole && guess.entries.length > 1) guess.entries.pop();
    if (guess.entries.length === 0) throw new Error(`${file} has no entries yet, so its format cannot be told`);
    if (share(guess.entries, ({ plainText }) => /\ufffd.*\ufffd/s.test(plainText!.slice(0, 500))) > 0.5) {
      throw new Error(`${file} is not ${encoding ?? 'UTF-8'} text; if it is a log, name its encoding with --encoding`);
    }
    return guess;
  } catch (error) {
    throw new UserError(messageOf(error).replace('set logFormat.encoding to', 'run init with --encoding'), 1);
  }
}

export async function init(options: GlobalOptions & { encoding?: string }, [file]: string[]): Promise<void> {
  const guess = await study(file!, options.encoding);
  const dir = resolve(options.config || process.env.LOGBUDDY_CONFIG_DIR || 'config');
  const has = (name: string) => existsSync(join(dir, name));
  const load = () => loadConfig(dir, { env: process.env, sends: false });

  // A config that is already there is never changed: the new source gets a file of its own beside it.
  const existing = has('ds.conf') || has('rule.conf') || has('conf.d') ? load() : undefined;
  const stem =
    basename(file!)
      .replace(/(?<=.)\..*/, '')
      .replace(/\W+/g, '-')
      .replace(/^-|-$/g, '')
      .toLowerCase()
      .slice(0, 40) || 'log';
  const taken = (name: string) =>
    existing?.sources.has(name) || existing?.rules[`${name}-errors`] || has(`conf.d/${name}.yaml`);
  let name = stem;
  for (let i = 2; taken(name); i++) name = `${stem}-${i}`;

  const fresh = !existing && !has('app.conf');
  const source = sourceFile(name, resolve(file!), guess, fresh ? ENDPOINT : undefined);
  const rules = ruleFile(name, guess);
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

  const { format, entries, doubts } = guess;
  const percent = (holds: (entry: Seen) => unknown) => `${Math.floor(100 * share(entries, holds))}%`;
  const shown = relative('.', dir).startsWith('..') ? dir : relative('.', dir) || '.';
  const config = options.config ? ` --config ${/^[\w./-]+$/.test(shown) ? shown : JSON.stringify(shown)}` : '';
  const flags = `${config}${sources.size > 1 ? ` --source ${name}` : ''}`;
  await print([
    `${file} reads as ${format.logType}${format.envelope ? ` in the ${format.envelope} envelope` : ''}. Of ${counted(entries.length, 'record')} at its start, ` +
      `${percent((entry) => !entry.parseError)} parse, ${percent((entry) => entry.timestamp)} have a time and ${percent((entry) => entry.level)} have a level.`,
    `Wrote ${Object.keys(files).join(', ')} in ${shown}.`,
    '',
    `  logbuddy parse${flags}    shows how each line is read`,
    `  logbuddy replay${flags}   shows the alerts that this log would have raised`,
    `  logbuddy up${config.padEnd(flags.length)}       follows the log and sends alerts`,
  ]);
  for (const doubt of doubts) tell(`warning: ${doubt}`);
}
