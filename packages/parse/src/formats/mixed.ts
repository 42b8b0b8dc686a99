// `logType: [JSON, TEXT]`: a record is read by the first format that parses it.
import type { Format } from './format.ts';

export function mixedFormat(formats: Format[]): Format {
  const [first, ...others] = formats as [Format, ...Format[]];
  if (others.length === 0) return first;
  return {
    parse(text) {
      const own = first.parse(text);
      for (let i = 0; typeof own === 'string' && i < others.length; i++) {
        const fields = others[i]!.parse(text);
        if (typeof fields !== 'string') return fields;
      }
      return own;
    },
    salvage(text) {
      for (const format of formats) {
        const fields = format.salvage?.(text) ?? format.parse(text);
        if (typeof fields !== 'string') return fields;
      }
      return undefined;
    },
    // A shape of a later format could fit a record that an earlier one parses.
    learn: (text, wanted) => (typeof first.parse(text) === 'string' ? undefined : first.learn?.(text, wanted)),
    clockAlone: formats.some(({ clockAlone }) => clockAlone),
    syntax: {
      ...first.syntax,
      escapes: formats.some(({ syntax }) => syntax.escapes),
      hidden: formats.flatMap(({ syntax }) => syntax.hidden ?? []),
      others: others.map(({ syntax }) => syntax),
    },
  };
}
