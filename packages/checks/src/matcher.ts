// Finds which of a plan's checks an entry matches.
import { detachKey } from '@logbuddy/base';
import { CheckIndex } from './check-index.ts';
import { compileCheck, fieldsOf, type Predicate } from './compile.ts';
import type { Difference, Entry } from './entry.ts';
import { type Partition, partitionsOf } from './partitions.ts';
import type { Check } from './schema.ts';

/** The indexes of the checks that hold, in rising order. A `difference` only makes it quicker to find them. */
export type Matcher = (entry: Entry, difference?: Difference) => readonly number[];

/** Up to this many checks, trying each is quicker than an index. */
const FEW = 12;
const NONE: readonly number[] = [];
const rising = (a: number, b: number) => a - b;

/** Evaluates many checks at a cost that follows the ones that may match, and not their number. */
export function compileMatcher(checks: readonly Check[], fields: readonly string[]): Matcher {
  // The commonest set has only two results, so none is built for each entry.
  if (checks.length === 1) {
    const holds = compileCheck(checks[0]!, fields);
    const only = [0];
    return (entry) => (holds(entry) ? only : NONE);
  }
  if (checks.length <= FEW) return matchEach(checks, fields);
  // A large set is studied at the first entry, so a start or a reload does not wait for that.
  let matcher: Matcher | undefined;
  return (entry, difference) => {
    if (matcher === undefined) {
      const partitions = partitionsOf(checks);
      matcher = partitions ? matchByPartition(partitions, fields) : matchEach(checks, fields);
    }
    return matcher(entry, difference);
  };
}

/** Tries the checks one by one: all of a few, and of many those that an index names. `places` are what it reports for them. */
function matchEach(checks: readonly Check[], fields: readonly string[], places?: number[]): Matcher {
  const all = checks.map((_, i) => i);
  const reported = places ?? all;
  // Most checks of a large set are never candidates, so each is compiled when it first is one.
  const predicates = new Array<Predicate | undefined>(checks.length).fill(undefined);
  const index = checks.length > FEW ? new CheckIndex(checks, fields) : undefined;
  const singles = reported.map((place) => [place]);
  return (entry, difference) => {
    let matches: number[] | undefined;
    const candidates = index?.candidates(entry, difference) ?? all;
    for (let at = 0; at < candidates.length; at++) {
      const i = candidates[at]!;
      predicates[i] ??= compileCheck(checks[i]!, fields);
      if (!predicates[i](entry)) continue;
      if (!matches) matches = singles[i];
      else if (matches.length === 1) matches = [matches[0]!, reported[i]!];
      else matches.push(reported[i]!);
    }
    return matches && matches.length > 1 ? matches.sort(rising) : (matches ?? NONE);
  };
}

/** A partition is indexed again for each kind of entry that is in it, until the indexes hold this many copies of the set. */
const MOST_COPIES = 3;

/**
 * An entry meets only the checks of the partitions that it is in. Those are indexed together at the first such entry, so
 * that a field is searched once for all of them. Past `MOST_COPIES`, each has one index of its own.
 */
function matchByPartition(partitions: Partition[], fields: readonly string[]): Matcher {
  const sizeOf = (some: Partition[]) => some.reduce((sum, { checks }) => sum + checks.length, 0);
  let room = MOST_COPIES * sizeOf(partitions);
  const matchers = new Map<string, Matcher>();
  const matcherOf = (entered: readonly number[]): Matcher => {
    const key = entered.join();
    if (!matchers.has(key)) {
      const some = entered.map((i) => partitions[i]!);
      if (some.length > 1 && sizeOf(some) > room) return matchAll(entered.map((i) => matcherOf([i])));
      room -= sizeOf(some);
      const [checks, places] = [some.flatMap((one) => one.checks), some.flatMap((one) => one.places)];
      matchers.set(key, matchEach(checks, fields, places));
    }
    return matchers.get(key)!;
  };
  const scopes = partitions.map(({ scope }) => scope);
  const partitionsWith = matchEach(scopes, fields);
  const slots = fieldsOf({ all: scopes }).map((field) => fields.indexOf(field));
  return matchByKind(slots, (entry) => matcherOf(partitionsWith(entry)));
}

function matchAll(matchers: Matcher[]): Matcher {
  return (entry, difference) => {
    let matches = NONE;
    for (let i = 0; i < matchers.length; i++) {
      const found = matchers[i]!(entry, difference);
      if (found.length > 0) matches = matches.concat(found).sort(rising);
    }
    return matches;
  };
}

/** A trie with one level for each field of the scopes. */
interface Known {
  byValue?: Map<string | undefined, Known>;
  match?: Matcher;
}

const [MOST_KNOWN, LONGEST_KNOWN] = [2048, 256];

/** A log has few kinds of entry, so the matcher is kept for each combination of the values in `slots`. */
function matchByKind(slots: number[], matcherFor: (entry: Entry) => Matcher): Matcher {
  let known: Known = {};
  let size = 0;
  return (entry, difference) => {
    if (size > MOST_KNOWN) [known, size] = [{}, 0];
    let node = known;
    for (let i = 0; i < slots.length; i++) {
      const value = entry.values[slots[i]!];
      if (value !== undefined && value.length > LONGEST_KNOWN) return matcherFor(entry)(entry);
      node.byValue ??= new Map();
      let next = node.byValue.get(value);
      if (next === undefined) {
        next = {};
        node.byValue.set(value && detachKey(value), next);
        size++;
      }
      node = next;
    }
    node.match ??= matcherFor(entry);
    return node.match(entry, difference);
  };
}
