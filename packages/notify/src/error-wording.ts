// Tells an error's reason from a secret. Both follow a key and a colon: `token: connection refused`, `token: hunter2`.
// A password may be any word, so only known wording counts as a reason, and none of these words is a common password.

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Words that are a whole reason. */
const STATE = anyOf(`
  expired invalid missing required empty revoked denied refused rejected failed failure error timeout unauthorized
  unauthenticated forbidden malformed incorrect mismatch unavailable unsupported unset undefined null nil none EOF
  cancell?ed ENOENT EACCES EPERM ETIMEDOUT ECONN(?:REFUSED|RESET) ENOTFOUND`);

/** Words that begin a reason, as those of the system's errors, of HTTP's statuses and of common clients do. */
const OPENING = anyOf(`
  no not cannot can't could couldn't unable unexpected unknown must does is was has too bad wrong illegal insufficient
  connection permission operation context deadline request response network host address resource device file directory
  read-only broken timed input/output i/o token signature authentication authorization certificate crypto/\\w+ rpc
  remote server service internal status value field an? the expected named`);

/** A word of prose, and not the next key or a value with digits in it. */
const WORD = String.raw`[a-z']{1,16}(?![\w=/+-]|\.\w)`;

const REASON = new RegExp(
  [
    String.raw`${STATE}(?=[.,:;)]?(?:$|["\n]|\\[n"])|[.,:;] )`,
    `(?:${STATE}|${OPENING}|[45]\\d\\d) ${WORD}`,
    // Go names the operation or the package that failed.
    String.raw`(?:open|stat|lstat|read|write|mkdir|dial|lookup) (?:\.{0,2}/|tcp|udp|unix)`,
    String.raw`(?:get|post|put|secrets?) \\{0,7}"`,
    '(?:x509|tls|oauth2|http|json|jwt|net/http): ',
    // Python's errno, and an exception's class.
    String.raw`\[Errno \d`,
    '[a-z.]{1,80}(?:Error|Exception): ',
    // What passwd(1) says.
    'password (?:updated|changed|unchanged|expiry) ?',
  ].join('|'),
  'iy',
);

/** Whether the text at `at` reads as the reason for an error. */
export function isReasonAt(text: string, at: number): boolean {
  REASON.lastIndex = at;
  return REASON.test(text);
}
