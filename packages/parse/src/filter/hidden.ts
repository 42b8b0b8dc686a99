// Some records hold values that no needle finds, such as a record inside a shipper's. They are always candidates.
import { hasBackslash } from '../framing/block.ts';
import type { Filter } from './filter.ts';
import type { Hidden } from './needles.ts';
import { recordsMatching } from './regex-search.ts';

/** No skip pattern fits such a record, so a skimmed block already has it among its candidates. */
export function withHidden(filter: Filter | undefined, hidden: readonly Hidden[] = []): Filter | undefined {
  if (!filter || hidden.length === 0) return filter;
  const hints = [...new Set(hidden.map(({ hint }) => hint))];
  return {
    skim: filter.skim?.bind(filter),
    candidates(block) {
      const found = filter.candidates(block);
      const seen = found
        ? hints.filter((hint) => (hint === '\\' ? hasBackslash(block) : block.text.includes(hint)))
        : [];
      const more = hidden.flatMap((each) => (seen.includes(each.hint) ? recordsMatching(block, each.regex) : []));
      return more.length === 0 ? found : [...new Set([...found!, ...more])].sort((a, b) => a - b);
    },
  };
}
