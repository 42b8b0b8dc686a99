// Finds which of a plan's checks an entry matches.
import { detach } from '@logbuddy/base';
import { CheckIndex } from './check-index.ts';
import { compileCheck, fieldsOf, type Predicate } from './compile.ts';
import type { Entry } from './entry.ts';
import { type Partition, partitionsOf } from './partitions.ts';
import type { Check } from './schema.ts';

/** The indexes of the checks that hold, in rising order. */
export type Matcher = (entry: Entry) => readonly number[];

/** Up to this many checks, trying each is quicker than an index. */
const FEW = 12;
const NONE: readonly number[] = [];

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
  return (entry) => {
    if (matcher === undefined) {
      const partitions = partitionsOf(checks);
      matcher = partitions ? matchByPartition(partitions, fields) : matchEach(checks, fields);
    }
    return matcher(entry);
  };
}

/** Tries the checks one by one: all of a few, and of many those that an index names. */
function matchEach(checks: readonly Check[], fields: readonly string[]): Matcher {
  const all = checks.map((_, i) => i);
  // Most checks of a large set are never candidates, so each is compiled when it first is one.
  const predicates = new Array<Predicate | undefined>(checks.length).fill(undefined);
  const index = checks.length > FEW ? new CheckIndex(checks, fields) : undefined;
  const singles = all.map((i) => [i]);
  return (entry) => {
    let matches: number[] | undefined;
    const candidates = index?.candidates(entry) ?? all;
    for (let at = 0; at < candidates.length; at++) {
      const i = candidates[at]!;
      predicates[i] ??= compileCheck(checks[i]!, fields);
      if (!predicates[i](entry)) continue;
      if (!matches) matches = singles[i];
      else if (matches.length === 1) matches = [matches[0]!, i];
      else matches.push(i);
    }
    return index && matches && matches.length > 1 ? matches.sort((a, b) => a - b) : (matches ?? NONE);
  };
}

/** An entry meets only the checks of the partitions that it is in. Each of those is indexed at its first entry. */
function matchByPartition(partitions: Partition[], fields: readonly string[]): Matcher {
  const partitionsWith = matchScopes(
    partitions.map(({ scope }) => scope),
    fields,
  );
  const matchers = new Array<Matcher | undefined>(partitions.length).fill(undefined);
  return (entry) => {
    let matches: number[] | undefined;
    const entered = partitionsWith(entry);
    for (let at = 0; at < entered.length; at++) {
      const i = entered[at]!;
      const { checks, places } = partitions[i]!;
      matchers[i] ??= matchEach(checks, fields);
      const found = matchers[i](entry);
      if (found.length > 0) matches = (matches ?? []).concat(found.map((one) => places[one]!));
    }
    return matches?.sort((a, b) => a - b) ?? NONE;
  };
}

/** A trie with one level for each field of the scopes. */
interface Known {
  byValue?: Map<string | undefined, Known>;
  partitions?: readonly number[];
}

const [MOST_KNOWN, LONGEST_KNOWN] = [2048, 256];

/** A log has few kinds of entry, so the result is kept for each combination of the scopes' values. */
function matchScopes(scopes: Check[], fields: readonly string[]): Matcher {
  const match = matchEach(scopes, fields);
  const slots = fieldsOf({ all: scopes }).map((field) => fields.indexOf(field));
  let known: Known = {};
  let size = 0;
  return (entry) => {
    if (size > MOST_KNOWN) [known, size] = [{}, 0];
    let node = known;
    for (let i = 0; i < slots.length; i++) {
      const value = entry.values[slots[i]!];
      if (value !== undefined && value.length > LONGEST_KNOWN) return match(entry);
      node.byValue ??= new Map();
      let next = node.byValue.get(value);
      if (next === undefined) {
        next = {};
        node.byValue.set(value && detach(value), next);
        size++;
      }
      node = next;
    }
    node.partitions ??= match(entry);
    return node.partitions;
  };
}
