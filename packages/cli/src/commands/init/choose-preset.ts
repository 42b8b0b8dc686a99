import { type Preset, presetNames, readPreset } from '@logbuddy/config';
import type { Sample, WrittenFormat } from './sample.ts';

/** A preset may join several dated lines into one entry, as PostgreSQL's does. More than this many is a misreading. */
const MOST_DATED_LINES_AN_ENTRY = 6;

const presets = presetNames().map(readPreset);

/** The preset that recognises the largest share of a sample's entries, if that is over half. */
export function choosePreset(sample: Sample, wrapping: WrittenFormat): Preset | undefined {
  const dated = sample.count({ ...wrapping, logType: 'TEXT' }, { field: 'timestamp', exists: true }).matches;
  let best: { preset: Preset; share: number } | undefined;
  for (const preset of presets) {
    const { matches, entries } = sample.count({ ...wrapping, preset: preset.name }, preset.recognize);
    // A preset that finds one entry's start would otherwise take all the lines after it for that entry.
    const swallows =
      preset.format.logEntryStartRegex && !wrapping.envelope && matches * MOST_DATED_LINES_AN_ENTRY < dated;
    const share = matches / entries;
    if (!swallows && share > (best?.share ?? 0.5)) best = { preset, share };
  }
  return best?.preset;
}
