/** A regex source for one of a terminal's colour codes, which loggers leave in files too. */
export const COLOUR = String.raw`\x1b\[[\d;]{0,20}m`;

/** A regex source for what loggers put around a level: colours, and blanks up to a fixed width. */
export const LEVEL_PADDING = `(?: |${COLOUR}){0,8}`;

export const AROUND_LEVEL = new RegExp(`^${LEVEL_PADDING}|${LEVEL_PADDING}$`, 'g');

const EACH = new RegExp(COLOUR, 'g');

export function withoutColours(text: string, replacement = ''): string {
  return text.includes('\x1b') ? text.replace(EACH, replacement) : text;
}
