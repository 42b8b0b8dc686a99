const OPEN_BRACKET = 91;

/** Whether a field's text may be an array's. It is the quick test that comes before `elementsOf`. */
export function mayBeArray(text: string): boolean {
  return text.charCodeAt(0) === OPEN_BRACKET && text.endsWith(']');
}

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const TOKEN = new RegExp(`${STRING}|[^"{}[\\],]+|.`, 'gs');
/** Several operators test the same value in turn. */
let last: { text: string; elements: string[] } = { text: '', elements: [] };

/**
 * The elements of an array, given as its compact JSON; none for any other text. An array inside it gives its own
 * elements, an object gives its JSON, and `null` is absent.
 */
export function elementsOf(text: string): readonly string[] {
  if (!mayBeArray(text)) return [];
  if (text !== last.text) last = { text, elements: isJson(text) ? split(text) : [] };
  return last.elements;
}

function isJson(text: string): boolean {
  // A throw costs microseconds, and most such texts are like `[main]`.
  if (!/^\[+(?:["{\]\d-]|true|false|null)/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The text is split rather than parsed, so that a long integer keeps every digit. */
function split(text: string): string[] {
  const elements: string[] = [];
  let openObjects = 0;
  let objectStart = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{') {
      if (openObjects++ === 0) objectStart = index;
    } else if (token === '}') {
      if (--openObjects === 0) elements.push(text.slice(objectStart, index + 1));
    } else if (openObjects === 0 && !'[],'.includes(token) && token !== 'null') {
      if (!isCompact(token)) return [];
      elements.push(token[0] === '"' ? JSON.parse(token) : token);
    }
  }
  return elements;
}

/** The raw-text filter relies on this: an element's text shows in the array's, with no escape that JSON does not need. */
function isCompact(token: string): boolean {
  if (token[0] !== '"') return !/\s/.test(token);
  return !token.includes('\\') || JSON.stringify(JSON.parse(token)) === token;
}
