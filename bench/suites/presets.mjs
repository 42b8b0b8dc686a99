import fs from 'node:fs';
import { parse } from 'yaml';
import { jsonLines } from '../../tests/support/lab.mjs';
import { measure } from '../support/measure.mjs';
import { perMillion } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';

const ENTRIES = 1_000_000;
const FOLDER = new URL('../../presets/', import.meta.url);
/** The keys that decide where records begin and end, which any format for the same log needs. */
const FRAMING = ['logEntryStartRegex', 'joinTraces', 'split', 'columns', 'delimiter'];

/** The format and the check that a person would start from. A type with keys stays, and TEXT stands in for a regex. */
function plainOf(format) {
  const types = [...new Set([format.logType].flat().map((type) => (type === 'CUSTOM' ? 'TEXT' : type)))];
  const plain = { logType: types, ...Object.fromEntries(FRAMING.map((key) => [key, format[key]])) };
  if (types.includes('TEXT')) return [plain, { minLevel: 'ERROR' }];
  const { defaultFields, levelRules: [rule] = [] } = format;
  return [{ ...plain, logType: types[0], defaultFields }, rule?.level === 'ERROR' ? rule.when : { minLevel: 'ERROR' }];
}

/** A log made of the preset's sample with the most entries, in which one entry in a hundred is a failure, with `label` before it. */
async function writeLog(lab, name, { samples }, size, label = '') {
  const { lines, entries } = samples.reduce((a, b) => (b.entries.length > a.entries.length ? b : a));
  await lab.configure({ format: { preset: name } });
  const texts = jsonLines((await lab.run(['parse', lab.write('sample.log', lines)])).out).map((one) => one.plainText);
  const calm = texts.filter((_, i) => !entries[i].failure && entries[i].level !== 'ERROR');
  const usual = calm.findLast((text) => !/error/i.test(text)) ?? calm.at(-1);
  if (usual === undefined) throw new Error('its sample has only failures');
  const hundred = `${`${usual}\n`.repeat(99)}${label}${texts.find((_, i) => entries[i].failure)}\n`;
  const header = lines.match(/^#fields.*\n/im)?.[0] ?? '';
  return lab.write('input.log', header + hundred.repeat(Math.ceil(size / 100)));
}

const rowOf = (name) => async (bench, lab) => {
  const preset = parse(fs.readFileSync(new URL(`${name}.yaml`, FOLDER), 'utf8'));
  const size = bench.scaled(ENTRIES);
  const path = await writeLog(lab, name, preset, size);
  const replay = async (format, check) => {
    const requiredRules = [{ check, count: Math.ceil(size / 100) }];
    await lab.configure({ format, source: { path }, alerts: { a: { requiredRules, timeWindowMillis: '1d' } } });
    return bench.median(() => measure(() => lab.start(['replay', '--json'])));
  };
  const { cpu, run } = await replay({ preset: name }, preset.failure);
  if (jsonLines(run.out).length !== 1) throw new Error(`the failures were not all found: ${run.err}`);
  let plain = await replay(...plainOf(preset.format));
  if (plain.run.out === '' && [preset.format.logType].flat().includes('CUSTOM')) {
    // TEXT sees no level in a status or a number. A level word gives it the same failures to read and judge.
    await writeLog(lab, name, preset, size, 'ERROR ');
    plain = await replay(...plainOf(preset.format));
  }
  return [perMillion(cpu, size), perMillion(plain.cpu, size), atMost(1.5, cpu / plain.cpu)];
};

const names = fs.readdirSync(FOLDER).map((file) => file.replace('.yaml', ''));

export default {
  about: '`replay` under each preset with its check for failures, beside the plain format with a check for errors',
  columns: { 'CPU s per million': 2, 'plain: CPU s per million': 2, '× plain (goal)': 2 },
  workloads: Object.fromEntries(names.map((name) => [name, rowOf(name)])),
};
