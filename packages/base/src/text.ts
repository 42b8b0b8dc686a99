// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it escapes
const CONTROL = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Log text made safe for one line of a terminal. Applied to JSON, it leaves JSON with the same value. */
export function printable(text: string): string {
  return text.replace(CONTROL, (c) => (c === '\n' ? '\\n' : `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`));
}

const NEEDS_ESCAPES = /[^ !#-[\]-~]/;

/** What goes between the quotes of a JSON string that is safe for a terminal. `JSON.stringify` is slow to find that nothing changes. */
export function escapeJson(text: string): string {
  return NEEDS_ESCAPES.test(text) ? printable(JSON.stringify(text).slice(1, -1)) : text;
}

export function escapeHtml(text: unknown): string {
  return String(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A copy of `text` to keep. V8's substrings share their parent's memory, so one field would pin its whole batch. */
export function detach(text: string): string {
  // Below 13 characters V8 copies anyway. Slicing a concatenation flattens it into a new string first.
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

/** `detach` for a text that is often compared, such as a Map's key. It costs more, but is no substring, which V8 compares slowly. */
export function detachKey(text: string): string {
  return text.length < 13 ? text : [text[0], text.slice(1)].join('');
}
