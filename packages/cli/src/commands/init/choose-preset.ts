import { type Preset, presetNames, readPreset } from '@logbuddy/config';
import type { Sample, WrittenFormat } from './sample.ts';

const presets = presetNames().map(readPreset);

/**
 * The fewest entries that a regex preset must recognise. Such a preset joins any line that it does not know to the
 * entry before. Where it finds fewer, it would hide another program's entries, such as requests among nginx's errors.
 */
function leastEntries(sample: Sample, wrapping: WrittenFormat): number {
  const count = (logType: WrittenFormat['logType'], field: string, exists: boolean) =>
    sample.count({ ...wrapping, logType }, { field, exists }).matches;
  // A trace may hold level words too, and PostgreSQL writes several dated lines for one entry.
  const levelled = count('TEXT', 'level', true) / 2;
  const dated = wrapping.envelope ? 0 : count('TEXT', 'timestamp', true) / 6;
  return Math.max(levelled, dated, 10 * count(['JSON', 'ACCESS'], 'parseError', false));
}

/** The times, in seconds, with which lines of the log begin. */
function leadingTimes(sample: Sample, wrapping: WrittenFormat): number[] {
  return sample.read({ ...wrapping, logType: 'TEXT' }).flatMap(({ plainText, timestamp, writtenTime }) => {
    const leads =
      timestamp && /^[[(]?(?:[A-Z][a-z]{2},? )?$/.test(plainText!.slice(0, plainText!.indexOf(writtenTime!)));
    return leads ? secondOf(timestamp) : [];
  });
}

const secondOf = (timestamp: string) => Math.floor(Date.parse(timestamp) / 1000);

/** Whether the preset would join entries in another layout to its own, so that their times are lost. */
function losesTimes(sample: Sample, wrapping: WrittenFormat, { name }: Preset): boolean {
  const entries = sample.read({ ...wrapping, preset: name });
  const kept = new Set(entries.flatMap(({ timestamp }) => (timestamp ? secondOf(timestamp) : [])));
  // The lines of one entry may be written in two seconds.
  const isLost = (second: number) => !kept.has(second) && !kept.has(second - 1);
  return leadingTimes(sample, wrapping).filter(isLost).length > 0.02 * entries.length;
}

/** The preset that recognises the largest share of a sample's entries, if that is over half. */
export function choosePreset(sample: Sample, wrapping: WrittenFormat): Preset | undefined {
  const least = leastEntries(sample, wrapping);
  let best: { preset: Preset; share: number } | undefined;
  for (const preset of presets) {
    const { matches, entries } = sample.count({ ...wrapping, preset: preset.name }, preset.recognize);
    const hidesEntries = preset.format.logType === 'CUSTOM' && matches < least;
    const share = matches / entries;
    if (!hidesEntries && share > (best?.share ?? 0.5)) best = { preset, share };
  }
  const joinsLines = best?.preset.format.logEntryStartRegex !== undefined;
  return joinsLines && losesTimes(sample, wrapping, best!.preset) ? undefined : best?.preset;
}
