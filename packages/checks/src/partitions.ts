// In a large rule set, most rules first say which kind of entry they are about, such as a Windows channel and event id,
// or a service's name. That is tested once for all the rules of a kind.
import type { Check } from './schema.ts';

/** The checks that are about one kind of entry. */
export interface Partition {
  /** Holds for the entries of this kind. */
  scope: Check;
  /** What remains of each check, and its place in the whole set. */
  checks: Check[];
  places: number[];
}

/** Partitions are worth testing only if they hold this many checks on average. */
const LEAST_MEAN_SIZE = 4;

const conjunctsOf = (check: Check) => check.all ?? [check];
const isEquality = ({ field, in: list, equals }: Check) => field !== undefined && (list ?? equals) !== undefined;

/** The fields of which more than half of the checks require some value. */
function scopeFieldsOf(checks: readonly Check[]): Set<string | undefined> {
  const uses = new Map<string | undefined, number>();
  for (const check of checks) {
    const equalities = conjunctsOf(check).filter(isEquality);
    for (const field of new Set(equalities.map((one) => one.field))) uses.set(field, (uses.get(field) ?? 0) + 1);
  }
  return new Set([...uses].flatMap(([field, count]) => (2 * count > checks.length ? field : [])));
}

/** Each check is in one partition. Undefined where the checks do not fall into kinds. */
export function partitionsOf(checks: readonly Check[]): Partition[] | undefined {
  const fields = scopeFieldsOf(checks);
  if (fields.size === 0) return undefined;
  const isScope = (check: Check) => fields.has(check.field) && isEquality(check);
  const partitions = new Map<string, Partition>();
  checks.forEach((check, place) => {
    const conjuncts = conjunctsOf(check);
    const all = conjuncts.filter(isScope);
    const key = JSON.stringify(all);
    if (!partitions.has(key)) partitions.set(key, { scope: { all }, checks: [], places: [] });
    const partition = partitions.get(key)!;
    partition.checks.push({ all: conjuncts.filter((one) => !isScope(one)) });
    partition.places.push(place);
  });
  return partitions.size * LEAST_MEAN_SIZE <= checks.length ? [...partitions.values()] : undefined;
}
