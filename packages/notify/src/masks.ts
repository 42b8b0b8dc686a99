// Finds the secrets that are masked by default. Every pattern here runs in time linear in the text.

import { detach, replacePlaceholders } from '@logbuddy/base';
import { isReasonAt } from './error-wording.ts';

export const MASK = '***';

/** Endings of the keys whose values are secrets. `pass` must be a word of its own, which `isSecretKey` checks. */
const SECRET_ENDING = [
  'pass(?:w(?:or)?d(?!:chauthtok)|[_-]?(?:phrase|code))?',
  'pw(?<=(?:\\b|_|bind|root)pw)',
  // A form's second password field, as Rails and Django name it.
  'password(?:[_-]?(?:confirm(?:ation)?|hash|digest)|[12])',
  'secret(?:[_-]?(?:key(?:[_-]?base)?|value|string))?',
  '(?:api|app|auth|priv(?:ate)?|access|account|encryption|signing|hmac|master|shared|licen[cs]e|subscription)[_-]?key',
  'client-key-data|client[_-]?assertion|psk|masterauth|jsessionid|phpsessid',
  'token(?<!unexpected token)',
  // `setcred` is a step of PAM, and `sacred` a word.
  'credentials?|creds|cred(?<![a-z]cred)',
  'authorization',
  'cookies?',
  // `pwd` is a password unless its value is a path, as in a shell's environment.
  String.raw`pwd(?:(?<=[;_]pwd)|(?=\\{0,7}["']?[=:](?! ?\\{0,7}["']?(?:[/\\~]{1,8}[\w.]|\/|[a-z]:\\))))`,
  // A signature is a secret in a query and in a header. Elsewhere it names what an IDS has seen.
  String.raw`sig(?<=(?:[?&]|&amp;|\\u0026|%26|%3F)sig)`,
  String.raw`signature(?<=(?:[?&]|&amp;|\\u0026|%26|%3F)[\w-]{9,40}|-signature|(?:\b|_)x_\w{9,40}|oauth_signature)(?:[_-](?:\d{1,3}|v\d|ed25519))?`,
].join('|');
const SECRET_KEY = new RegExp(`(?:${SECRET_ENDING})$`, 'i');
/** A word that merely ends in "pass", such as `bypass`. In `dbPass` and `DBPass`, the capital begins a new word. */
const OTHER_PASS = /[A-Za-z]pass$|[A-Z]PASS$/;
/** Names of passwords that are written as one word. */
const JOINED_PASS = /(?:db|user|admin|root|auth|bind|smtp|ssh|key|store|require)pass$/i;
const isOtherPass = (key: string) => OTHER_PASS.test(key) && !JOINED_PASS.test(key);

// Loggers that think they write to a terminal colour the key, the separator and the value apart.
const COLOUR = String.raw`(?:(?:\x1b|\\{1,4}u001[bB])\[[\d;]{0,20}m){0,4}`;
const SEPARATOR = [
  '=>|[:=]|%3D',
  // {"name": "Cookie", "value": …} and ('cookie', …)
  String.raw`, ?\\{0,7}"value\\{0,7}":|,(?<=\(b?'[\w-]{1,40}',)`,
].join('|');
/** A key with its separator, as in JSON (also inside a JSON string), logfmt, a query, YAML, XML or a command line. */
const KEY = new RegExp(
  String.raw`(${SECRET_ENDING})(?:(\\*["'])?\]?${COLOUR}[ \t]*(${SEPARATOR})${COLOUR}[ \t]*${COLOUR}(?:[bu](?='))?|(?<=<[\w:-]{1,40})(>)|(?<=--[\w-]{1,40}) +)`,
  'gi',
);
const BARE_VALUE = /(?:[^\s"\\&,;]|\\(?![\\"n]|u0026)|[&,;](?!(?:amp;)?[\w.-]{1,40}=|\s|$))*/y;
const LITERAL = /[\w.+-]*/y;
const ELEMENT_TEXT = /[^<]*/y;

/** One word of a header's value, or a parameter such as `response="a b"`. */
const HEADER_WORD = String.raw`(?:[\w.-]{1,80}=\\{0,7}"(?![\s,\]}])[^"\\]{0,4096}\\{0,7}"|(?:[^\s"\\,;]|\\/|[,;](?=[^\s"\\]))+)`;
/** A header's value with no quotes around it: a list of cookies, or of the parameters of an authorization scheme. */
const HEADER_VALUE = new RegExp(String.raw`(?:${HEADER_WORD}(?:(?:; ?|, ?(?=[\w.-]{1,80}=))${HEADER_WORD})*)?`, 'y');
const KNOWN_SCHEME = /(?:basic|bearer|token|digest|negotiate|ntlm|oauth|apikey|splunk|aws4-hmac-sha256) +/iy;
/** A first word that may be a scheme or the secret itself, so that it is masked along with the next. */
const OTHER_SCHEME = /[a-z][\w-]{0,30} +/iy;

/** Secrets that need no key. The first group of each pattern stays, and the second is the secret. */
const SHAPES = [
  /()(-----BEGIN[A-Z\d ]{0,20} PRIVATE KEY(?: BLOCK)?-----(?:[^"\\-]|-(?!----END)|\\+[^"\\])*(?:-----END[A-Z\d ]{0,40}-----)?)/g,
  // A user's name may be a mail address, and a password may hold a slash that nobody encoded. A port is no password.
  /(:\\?\/\\?\/[^\s:/"[]*:)([^\s/"]+|(?!\d*\\?[/?#])[^\s"@]{1,128})(?=@)/g,
  // A token in place of a user's name, as Git hosts and Sentry take it.
  /(https?:\\?\/\\?\/)([\w-]{24,256})(?=@)/g,
  // The data source names of Go's MySQL driver and of Oracle's JDBC driver.
  /(\w:)([^\s"]{1,128})(?=@(?:tcp|unix)\()/g,
  /(jdbc:oracle:\w{1,8}:\w{1,128}\/)([^\s"@]{1,128})(?=@)/g,
  // The login of a registry, as Docker and npm keep it.
  /("auth\\{0,7}": ?\\{0,7}"|\b_auth ?= ?)((?=[a-z]{0,40}[A-Z\d])[A-Za-z\d+/]{16,}=*)/g,
  // Commands that take a password in a short option.
  /(\b(?:(?:mysql|mariadb)[\w-]{0,8}(?: [^\s"]{1,80}){0,12}? -p|sshpass -p ?|redis-cli(?: [^\s"]{1,80}){0,12}? -a )(?:\\{0,7}["'](?![,\]}]))?)((?<=')[^'"\\]+|(?<=")[^"\\]+|[^\s"'\\]+)/g,
  /(bearer(?: +|%20))(?!(?:tokens?|auth\w{0,12}|realm|error|scheme)(?![\w.~+/-]))([\w.~+/-]+=*)/gi,
  // The second branch steps over what only starts like a JWT, which keeps the search linear.
  /()(eyJ[\w-]*(?:\.[\w-]*){2,4})|eyJ[\w-]*/g,
  // SQL, in which a doubled quote stands for a quote.
  /((?:password(?:\s{1,8}E?|\s?\(\s?)|identified\s{1,8}(?:with\s\S{1,40}\s)?by\s{1,8})\\{0,7}')((?:[^'\\]|''|\\.)+)/gis,
  /(hooks\.slack(?:-gov)?\.com\\?\/[a-z]{1,12}\\?\/|discord(?:app)?\.com\\?\/api\\?\/(?:v\d{1,2}\\?\/)?webhooks\\?\/)((?:[\w/-]|\\\/)+)/g,
  // The bare Signature header, which an IDS's "Signature: ET SCAN …" does not look like.
  /(signature: ?(?:sig\w{0,9}=:)?|keyId=.{0,300}?signature=\\{0,7}")([a-z\d+/]{27,}=*)(?![\w.-])/gi,
  // AWS, GitHub, GitLab, Slack, Stripe, OpenAI, Anthropic, Google, npm and Telegram.
  /(\b|%[\dA-F]{2}|\\[nt]|\/bot)(A[KS]IA[A-Z\d]{16}\b|gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{22,}|glpat-[\w-]{20,}|(?:xox[a-z]|xapp)-\d[\w-]{8,}|[sr]k_live_\w{16,}|sk-(?:(?:proj|svcacct|admin|ant)-[\w-]{32,}|[A-Za-z\d]{32,})|AIza[\w-]{35,}|npm_[A-Za-z\d]{36,}|(?<=\/bot)\d{5,16}:[\w-]{30,})/g,
];
/**
 * Text with none of these holds no secret, which spares most lines the patterns above. The search is twice as fast with few
 * and rare first letters, so some words are found from a later one.
 */
const ANY = new RegExp(
  [
    'a(?:uth(?!orit)|[ks]ia|iza)',
    'c(?:re[dt]|url)',
    'j(?:dbc:o|sess|(?<=eyj))',
    'k(?:ey(?![a-z])|_live|en(?<=token)|ie(?<=cookie)|s(?<=hooks)|-(?<=sk-)|(?<=psk))',
    'p(?:ass|w(?![a-ce-z])|sess)',
    's(?:sertion|ig(?:nature|(?![a-z])))',
    '_(?<=(?:npm|_pat|gh[pousr])_)',
    'x(?:ox|app)|bearer|glpat|fied(?<=identified)|/bot| -[pa]',
    String.raw`@(?:(?<=/[^/@]*@)|tcp\(|unix\()`,
  ].join('|'),
  'i',
);

/** curl's option, with any others before it in one word, up to its value. That may be quoted, or the next item of a list. */
const CURL_USER = /(?<=[\s"'])(?:-[a-zA-Z]{0,6}[uU]|--(?:proxy-)?user(?!-))(?:\\{0,7}["'], ?|[ \t]{1,4}|=)?/g;
const CURL_WORD = /(?:[^\s"'\\]|\\(?![\\"'n]))*/y;

/** How far back from a value its key is looked for. */
const LONGEST_KEY = 100;
/** In characters: the longest text whose result is kept, all that is kept, and what an entry takes beside its text. */
const [LONGEST_RECENT, RECENT_SIZE, ENTRY_SIZE] = [16_000, 250_000, 250];

/** The default masking, less the keys that `redactExcept` lists. */
export class Masks {
  readonly #exempt: Set<string>;
  /** One line is often in the notifications of several alerts, and an alert's labels are in all of its own. */
  readonly #recent = new Map<string, { masked: string; secrets: Set<string> }>();
  #recentSize = 0;

  constructor(exemptKeys: string[] = []) {
    this.#exempt = new Set(exemptKeys.map((key) => key.toLowerCase()));
  }

  /** A nested field is exempt under its whole path or its last key, since a line's text shows only the last. */
  isExempt(field: string): boolean {
    const key = field.toLowerCase();
    return this.#exempt.has(key) || this.#exempt.has(key.slice(key.lastIndexOf('.') + 1));
  }

  /** Whether a field's name says that its value is a secret. So it does for whatever is nested in such a field. */
  isSecretField(field: string): boolean {
    // Kubernetes begins the names of its audit annotations so.
    const keys = field.replace('authorization.k8s.io', '').split('.');
    return keys.some((key) => isSecretKey(key) && !this.isExempt(key)) && !this.isExempt(field);
  }

  /** `text` with its secrets masked and added to `found`. JSON stays JSON. */
  apply(text: string, found: Set<string>): string {
    if (!ANY.test(text)) return text;
    if (text.length > LONGEST_RECENT) return this.#mask(text, found);
    let known = this.#recent.get(text);
    if (!known) {
      if (this.#recentSize > RECENT_SIZE) {
        this.#recent.clear();
        this.#recentSize = 0;
      }
      const [own, secrets] = [detach(text), new Set<string>()];
      known = { masked: this.#mask(own, secrets), secrets };
      this.#recent.set(own, known);
      this.#recentSize += text.length + ENTRY_SIZE;
    }
    for (const secret of known.secrets) found.add(secret);
    return known.masked;
  }

  #mask(text: string, found: Set<string>): string {
    const masked = SHAPES.reduce(
      (rest, shape) =>
        rest.replace(shape, (whole, before: string, secret: string | undefined, at: number) => {
          if (secret === undefined || this.#followsExemptKey(rest, at + before.length)) return whole;
          found.add(secret);
          return before + MASK;
        }),
      text,
    );
    return this.#maskValues(maskCurlUsers(masked, found), found);
  }

  #followsExemptKey(text: string, at: number): boolean {
    if (this.#exempt.size === 0) return false;
    let end = at;
    while (end > 0 && at - end < 20 && '\\"\':= '.includes(text[end - 1]!)) end--;
    return this.isExempt(keyEndingAt(text, end));
  }

  #maskValues(text: string, found: Set<string>): string {
    let result = '';
    let done = 0;
    KEY.lastIndex = 0;
    for (let key = KEY.exec(text); key; key = KEY.exec(text)) {
      const name = keyEndingAt(text, key.index + key[1]!.length);
      const value = isOtherPass(name) || this.isExempt(name) ? undefined : valueAfter(key, text);
      if (!value) continue;
      found.add(text.slice(value.start, value.end));
      result += text.slice(done, value.start) + value.mask;
      done = KEY.lastIndex = value.end;
    }
    return result + text.slice(done);
  }
}

/** A summary's template, less the fields that are secrets. Once filled in, their values have no key to be found by. */
export function maskTemplate(template: string, exemptKeys: string[] = []): string {
  if (!template.includes('fields.')) return template;
  const masks = new Masks(exemptKeys);
  return replacePlaceholders(template, ({ name, typed }) =>
    name.startsWith('fields.') && masks.isSecretField(name.slice('fields.'.length)) ? MASK : typed,
  );
}

function isSecretKey(key: string): boolean {
  const ending = key.slice(-LONGEST_KEY);
  return SECRET_KEY.test(ending) && !isOtherPass(ending);
}

/** The whole key, less the dashes of an option and any colour code, `\n` or `%26` that touches it. */
function keyEndingAt(text: string, end: number): string {
  let start = end;
  while (start > 0 && end - start < LONGEST_KEY && /[\w.-]/.test(text[start - 1]!)) start--;
  return text.slice(Math.max(0, start - 1), end).replace(/^(?:[[;]\d+m|\\u[\da-f]{4}|\\[nrt]|%[\dA-F]{2}|\W)?-*/, '');
}

/** Where the value lies that follows a match of `KEY`, and what replaces it. Undefined if there is nothing to hide. */
function valueAfter(key: RegExpExecArray, text: string): { start: number; end: number; mask: string } | undefined {
  const [whole, ending = '', keyQuote = '', separator, element] = key;
  const isAuthorization = /^auth/i.test(ending);
  const isHeader = isAuthorization || /^cookie/i.test(ending);
  const pastScheme = (at: number) => (isAuthorization ? endOf(KNOWN_SCHEME, text, at) || at : at);
  const span = (start: number, end: number, mask = MASK) => (end > start ? { start, end, mask } : undefined);
  const at = key.index + whole.length;
  if (element) return span(at, endOf(ELEMENT_TEXT, text, at));

  const quote = quoteAt(text, at);
  if (quote) {
    // `"enter password: "` ends a JSON string, and opens no value.
    if (!keyQuote && /^"(?:,\s?"|[}\]]*$|[}\]]+,)/.test(text.slice(at, at + 8))) return undefined;
    const start = pastScheme(at + quote.length);
    return span(start, closingQuote(text, start, quote));
  }
  const isBracket = '[{'.includes(text[at] ?? ' ');
  if (keyQuote) {
    const end = isBracket ? closingBracket(text, at) : endOf(LITERAL, text, at);
    return /^(?:true|false|null)$/.test(text.slice(at, end)) ? undefined : span(at, end, keyQuote + MASK + keyQuote);
  }
  // A capital after `Authorization:` begins a scheme's name.
  const isScheme = isAuthorization && (pastScheme(at) > at || /[A-Z]/.test(text[at] ?? ''));
  if (separator === ':' && text[at - 1] === ' ' && !isScheme && isReasonAt(text, at)) return undefined;
  // Go prints a header as `Cookie:[a=1; b=2]`.
  if (isHeader && text[at] === '[') return span(at + 1, endOf(/[^\]\n]*/y, text, at + 1));
  if (!isHeader) return span(at, endOf(BARE_VALUE, text, at));
  const start = pastScheme(at);
  const mayHaveScheme = isAuthorization && start === at && separator === ':';
  return span(start, endOf(HEADER_VALUE, text, (mayHaveScheme && endOf(OTHER_SCHEME, text, at)) || start));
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

/** Where a sticky pattern's match at `start` ends; 0 if there is none. */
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
