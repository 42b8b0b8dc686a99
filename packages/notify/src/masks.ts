// Finds the secrets that are masked by default. Every pattern here runs in time linear in the text.

export const MASK = '***';

const NAME = 'passw(?:or)?d|secret(?:[_-]?access)?(?:[_-]?key)?|api[_-]?key|(?<=;)pwd';
const SECRET_NAME = new RegExp(`(?:${NAME})$`, 'i');
const ANY = new RegExp(`${NAME}|bearer|basic |curl|eyJ|/[^/@]*@`, 'i');
// Loggers that think they write to a terminal colour the name, the separator and the value apart.
const COLOUR = String.raw`(?:(?:\x1b|\\{1,4}u001[bB])\[[\d;]{0,20}m){0,4}`;
// A name with its separator, as in JSON (also inside a JSON string), logfmt, a query, YAML, XML or a command line.
const KEY = new RegExp(
  `(?:${NAME})(?:(\\\\*["'])?${COLOUR}[ \\t]*(?:=>|[:=]|%3D)${COLOUR}[ \\t]*${COLOUR}(?:[bu](?='))?|(?<=<[\\w:-]{1,40})(>)|(?<=--[\\w-]{1,40}) +)`,
  'gi',
);
const BARE_VALUE = /(?:[^\s"\\&,;]|\\(?![\\"n])|[&,;](?![\w.-]{1,40}=|\s|$))*/y;
const LITERAL = /[\w.+-]*/y;
const ELEMENT_TEXT = /[^<]*/y;
const TOKENS = [
  // A user's name may be a mail address, and a password may hold a slash that nobody encoded. A port is no password.
  /(:\\?\/\\?\/[^\s:/"[]*:)([^\s/"]+|(?!\d*\\?[/?#])[^\s"@]{1,128})(?=@)/g,
  /(bearer(?: +|%20)|authorization\\*["']?[:=] ?\\*["']?basic +)(?!(?:tokens?|auth\w{0,12}|realm|error|scheme)(?![\w.~+/-]))([\w.~+/-]+=*)/gi,
  // The second branch steps over what only starts like a JWT, which keeps the search linear.
  /()(eyJ[\w-]*(?:\.[\w-]*){2,4})|eyJ[\w-]*/g,
];
/** curl's option, with any others before it in one word, up to its value. That may be quoted, or the next item of a list. */
const CURL_USER = /(?<=[\s"'])(?:-[a-zA-Z]{0,6}[uU]|--(?:proxy-)?user(?!-))(?:\\{0,7}["'], ?|[ \t]{1,4}|=)?/g;
const CURL_WORD = /(?:[^\s"'\\]|\\(?![\\"'n]))*/y;

export function isSecretName(field: string): boolean {
  return SECRET_NAME.test(field);
}

/** A summary's template, less the fields that are secrets. Once filled in, their values have no name to be found by. */
export function maskTemplate(template: string): string {
  return template.replace(/\{\{\s*fields\.([^{}]*?)\s*\}\}/g, (whole, field) => (isSecretName(field) ? MASK : whole));
}

/** `text` with its secrets masked and added to `found`. JSON stays JSON. */
export function maskSecrets(text: string, found: Set<string>): string {
  if (!ANY.test(text)) return text;
  const masked = TOKENS.reduce(
    (rest, token) =>
      rest.replace(token, (whole, before?: string, secret?: string) => {
        if (secret === undefined) return whole;
        found.add(secret);
        return before + MASK;
      }),
    text,
  );
  return maskValues(maskCurlUsers(masked, found), found);
}

/** Other commands take `-u a:b` too, as for a user and a group, so only what follows the word curl counts. */
function maskCurlUsers(text: string, found: Set<string>): string {
  CURL_USER.lastIndex = text.search(/curl/i) >>> 0;
  let result = '';
  let done = 0;
  while (CURL_USER.test(text)) {
    const quote = quoteAt(text, CURL_USER.lastIndex);
    const from = CURL_USER.lastIndex + (quote?.length ?? 0);
    const to = quote ? closingQuote(text, from, quote) : endOf(CURL_WORD, text, from);
    CURL_USER.lastIndex = to;
    const colon = from + text.slice(from, to).indexOf(':');
    if (colon < from) continue;
    const inner = quote ? undefined : colon + 1 === to && quoteAt(text, to);
    // With no password, the user's name is a key.
    let [start, end] = colon + 1 === to ? [from, colon] : [colon + 1, to];
    if (inner && /[^\s,\]}]/.test(text[to + inner.length] ?? ' ')) {
      start = to + inner.length;
      CURL_USER.lastIndex = end = closingQuote(text, start, inner);
    }
    found.add(text.slice(start, end));
    result += text.slice(done, start) + MASK;
    done = end;
  }
  return result + text.slice(done);
}

function maskValues(text: string, found: Set<string>): string {
  let result = '';
  let done = 0;
  KEY.lastIndex = 0;
  for (let key = KEY.exec(text); key; key = KEY.exec(text)) {
    const [, keyQuote = '', element] = key;
    let start = KEY.lastIndex;
    let end: number;
    let mask = MASK;
    const quote = element ? undefined : quoteAt(text, start);
    if (quote) {
      // `"enter password: "` ends a JSON string, and opens no value.
      if (!keyQuote && /^"(?:,\s?"|[}\]]*$|[}\]]+,)/.test(text.slice(start, start + 8))) continue;
      start += quote.length;
      end = closingQuote(text, start, quote);
    } else if (keyQuote) {
      end = '[{'.includes(text[start] ?? ' ') ? closingBracket(text, start) : endOf(LITERAL, text, start);
      mask = keyQuote + MASK + keyQuote;
    } else end = endOf(element ? ELEMENT_TEXT : BARE_VALUE, text, start);
    const value = text.slice(start, end);
    if (value === '' || (keyQuote && !quote && /^(?:true|false|null)$/.test(value))) continue;
    found.add(value);
    result += text.slice(done, start) + mask;
    done = KEY.lastIndex = end;
  }
  return result + text.slice(done);
}

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  pattern.test(text);
  return pattern.lastIndex;
}

/** The quote at `at`, with the backslashes that it has inside JSON strings. */
function quoteAt(text: string, at: number): string | undefined {
  return /^\\{0,7}["']/.exec(text.slice(at, at + 8))?.[0];
}

/** Where `quote` closes; the end of the text, if that was cut first. */
function closingQuote(text: string, start: number, quote: string): number {
  const mark = quote.at(-1)!;
  for (let at = text.indexOf(mark, start); at >= 0; at = text.indexOf(mark, at + 1)) {
    let slashes = 0;
    while (at - slashes > start && text[at - slashes - 1] === '\\') slashes++;
    // Each level of nesting doubles the backslashes; a backslash of the value itself is written as twice the quote.
    if (slashes % (2 * quote.length) === quote.length - 1) return at - (quote.length - 1);
  }
  return text.length;
}

function closingBracket(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const quote = quoteAt(text, at);
    if (quote) at = closingQuote(text, at + quote.length, quote) + quote.length - 1;
    else if ('[{'.includes(text[at]!)) depth++;
    else if (']}'.includes(text[at]!) && --depth === 0) return at + 1;
  }
  return text.length;
}
