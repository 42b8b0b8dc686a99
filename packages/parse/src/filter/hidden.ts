// Some records hold values that no needle finds, such as a record inside a shipper's. They are always candidates.
import { countWhile } from '@logbuddy/base';
import type { Block } from '../framing/block.ts';
import type { Filter } from './filter.ts';
import type { Hidden } from './needles.ts';

function recordsWith({ text, starts, ends }: Block, { regex }: Hidden): number[] {
  const found: number[] = [];
  for (let i = 0; i < starts.length; i++) {
    regex.lastIndex = starts[i]!;
    const at = regex.exec(text)?.index;
    if (at === undefined) break;
    i = countWhile(ends, (end) => end < at, i);
    if (i < starts.length) found.push(i);
  }
  return found;
}

/** No skip pattern fits such a record, so a skimmed block already has it among its candidates. */
export function withHidden(filter: Filter | undefined, hidden: readonly Hidden[] = []): Filter | undefined {
  if (!filter || hidden.length === 0) return filter;
  const hints = [...new Set(hidden.map(({ hint }) => hint))];
  return {
    skim: filter.skim?.bind(filter),
    candidates(block) {
      const found = filter.candidates(block);
      const seen = found ? hints.filter((hint) => block.text.includes(hint)) : [];
      const more = hidden.flatMap((each) => (seen.includes(each.hint) ? recordsWith(block, each) : []));
      return more.length === 0 ? found : [...new Set([...found!, ...more])].sort((a, b) => a - b);
    },
  };
}
