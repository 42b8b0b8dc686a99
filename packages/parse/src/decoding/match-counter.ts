import type { CompiledPlan } from '../compiled-plan.ts';
import type { SourceFields } from '../framing/block.ts';
import { LineSplitter } from '../framing/lines.ts';
import { stagesOf } from '../framing/stages.ts';

/** Gives the number of lines that may match, among whole lines of a part. It parses none of them. */
export type MatchCounter = (lines: Buffer, fields: SourceFields) => number;

/** Undefined for a format whose records are not simply its lines in UTF-8, which the filter can search as they are. */
export function matchCounterOf(plan: CompiledPlan): MatchCounter | undefined {
  const { format, entryStart, skim } = plan;
  const joinsLines = stagesOf(format, entryStart, {}).some(([name]) => name !== 'objects');
  if (joinsLines || format.split !== undefined || (format.encoding ?? 'utf-8') !== 'utf-8') return undefined;
  const splitter = new LineSplitter(format.maxRecordBytes, { keepBlank: false, loneCr: false, skim });
  return (lines, fields) => {
    let count = 0;
    for (const block of splitter.push(lines)) {
      const candidates =
        block.candidates ??
        (block.error === undefined ? plan.toolsFor(block, fields).filter?.candidates(block) : undefined);
      count += (candidates ?? block.starts).length;
    }
    return count;
  };
}
