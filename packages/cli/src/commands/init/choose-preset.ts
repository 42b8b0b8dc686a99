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
  return best?.preset;
}
