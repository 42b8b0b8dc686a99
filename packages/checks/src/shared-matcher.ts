import { hash } from 'node:crypto';
import { compileMatcher, type Matcher } from './matcher.ts';
import type { Check } from './schema.ts';

/** A large check takes long to write as JSON, and its digest is asked for several times. */
const digests = new WeakMap<Check, string>();

/** Equal for checks that are written alike. */
export function digestOf(check: Check): string {
  let digest = digests.get(check);
  if (digest === undefined) {
    digest = hash('sha256', JSON.stringify(check));
    digests.set(check, digest);
  }
  return digest;
}

/** An index of fewer checks is soon built, and small. */
const LEAST_SHARED = 100;
const inUse = new Map<string, WeakRef<Matcher>>();

/** The reader matches an entry to learn whether it is wanted, and the engine to learn by which rules. */
function matchingOnce(match: Matcher, plan: string): Matcher {
  return (entry, difference) => {
    if (entry.matched?.plan === plan) return entry.matched.checks;
    const checks = match(entry, difference);
    if (checks.length > 0) entry.matched = { plan, checks };
    return checks;
  };
}

/** `compileMatcher` for a plan. Where its reader and its engine are in one process, they get one matcher with one index. */
export function sharedMatcher(checks: readonly Check[], fields: readonly string[]): Matcher {
  if (checks.length < LEAST_SHARED) return compileMatcher(checks, fields);
  const key = hash('sha256', checks.map(digestOf).join('') + JSON.stringify(fields));
  let matcher = inUse.get(key)?.deref();
  if (!matcher) {
    for (const [other, held] of inUse) if (!held.deref()) inUse.delete(other);
    matcher = matchingOnce(compileMatcher(checks, fields), key);
    inUse.set(key, new WeakRef(matcher));
  }
  return matcher;
}
