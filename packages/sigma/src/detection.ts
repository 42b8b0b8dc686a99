// Compiles a rule's `detection`: its named selections, and the condition that joins them.
import { hash } from 'node:crypto';
import { isObject } from '@logbuddy/base';
import { allOf, anyOf, type Check, compileWildcard } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import { compileKey } from './modifiers.ts';
import type { SigmaSettings } from './settings.ts';
import { type Mapping, textsAt } from './yaml.ts';

const MAX_DEPTH = 32;
const MAX_SELECTIONS = 1000;
const MAX_CONDITION_LENGTH = 10_000;
/** The characters in a rule's values, with their variants. A selection counts each time that the condition names it. */
const MAX_SIZE = 4_000_000;
/** `charge` reads a clock, so it is called once for about this many characters. */
const CHARGE_STEP = 1000;

export interface Detection {
  /** It is shared, and must not be changed. */
  check: Check;
  size: number;
}

/** A reload gets the same objects for a file that has not changed, so only the changed rules are compiled again. */
const compiledDetections = new WeakMap<Mapping, Detection & { settings: string }>();
const digests = new WeakMap<SigmaSettings, string>();

/** `charge` is told the size as it grows, and may throw. `otherKeys` are those of `detection` that name no selection. */
export function compileDetection(
  detection: Mapping,
  settings: SigmaSettings,
  charge: (size: number) => void,
  otherKeys: string[] = [],
): Detection {
  if (!digests.has(settings))
    digests.set(settings, hash('sha256', JSON.stringify([settings.fields, settings.placeholders])));
  const known = compiledDetections.get(detection);
  if (known && known.settings === digests.get(settings)) {
    charge(known.size);
    return known;
  }
  const compiled = compile(detection, settings, charge, otherKeys);
  compiledDetections.set(detection, { check: compiled.check, size: compiled.size, settings: digests.get(settings)! });
  return compiled;
}

function compile(
  detection: Mapping,
  settings: SigmaSettings,
  charge: (size: number) => void,
  otherKeys: string[],
): Detection {
  if ('timeframe' in detection) throw new RuleFault('"timeframe" is from Sigma 1: write it as a correlation');
  const conditions = textsAt(detection, 'condition');
  if (conditions.length === 0) throw new RuleFault('it needs "condition"');
  if (conditions.join().length > MAX_CONDITION_LENGTH)
    throw new RuleFault(`its condition has over ${MAX_CONDITION_LENGTH} characters`);
  const names = selectionNames(detection, otherKeys);
  if (names.length > MAX_SELECTIONS) throw new RuleFault(`it has over ${MAX_SELECTIONS} selections`);

  let [size, charged] = [0, 0];
  const spend = (more: number) => {
    size += more;
    if (size > MAX_SIZE) throw new RuleFault('it is too large, with its variants and repeated selections written out');
    if (size - charged < CHARGE_STEP) return;
    charge(size - charged);
    charged = size;
  };
  const compiled = new Map<string, Detection>();
  function selection(name: string): Check {
    const known = compiled.get(name);
    if (known) {
      spend(known.size);
      return known.check;
    }
    const before = size;
    const check = compileSelection(name, detection[name], (key, values) => compileKey(key, values, settings, spend));
    compiled.set(name, { check, size: size - before });
    return check;
  }
  const check = anyOf(conditions.map((condition) => parseCondition(condition, names, selection)));
  charge(size - charged);
  return { check, size };
}

/** Whether the condition of a detection that compiles holds for an event that is in none of its selections. */
export function holdsWithoutSelections(detection: Mapping, otherKeys: string[]): boolean {
  const names = selectionNames(detection, otherKeys);
  const holds = ({ not, all, any }: Check): boolean => (not ? !holds(not) : all ? all.every(holds) : any!.some(holds));
  return textsAt(detection, 'condition').some((one) => holds(parseCondition(one, names, () => ({ any: [] }))));
}

function selectionNames(detection: Mapping, otherKeys: string[]): string[] {
  return Object.keys(detection).filter((name) => name !== 'condition' && !otherKeys.includes(name));
}

/** All keys of a map must hold, and any item of a list. */
function compileSelection(name: string, written: unknown, compile: (key: string, values: unknown) => Check): Check {
  const empty = () => new RuleFault(`"${name}" is empty`);
  const items = Array.isArray(written) ? written : [written];
  if (items.length === 0 || written === null) throw empty();
  return anyOf(
    items.map((item) => {
      if (!isObject(item)) return compile('', [item]);
      const keys = Object.keys(item);
      if (keys.length === 0) throw empty();
      return allOf(keys.map((key) => compile(key, item[key])));
    }),
  );
}

/** A recursive-descent parser: `not` binds most tightly, then `and`, then `or`. */
function parseCondition(condition: string, names: string[], selection: (name: string) => Check): Check {
  if (condition.includes('|')) throw new RuleFault('"|" in a condition is from Sigma 1: write it as a correlation');
  const tokens = condition.match(/[()]|[^\s()]+/g) ?? [];
  let at = 0;
  const take = (word: string) => tokens[at]?.toLowerCase() === word && ++at > 0;
  const unexpected = () =>
    new RuleFault(
      at < tokens.length ? `its condition has "${tokens[at]}" out of place` : 'its condition ends too soon',
    );

  function list(word: string, next: () => Check): Check[] {
    const parts = [next()];
    while (take(word)) parts.push(next());
    return parts;
  }
  const expression = (depth: number): Check => anyOf(list('or', () => allOf(list('and', () => operand(depth)))));

  function operand(depth: number): Check {
    if (depth > MAX_DEPTH) throw new RuleFault(`its condition is nested more than ${MAX_DEPTH} deep`);
    if (take('not')) return { not: operand(depth + 1) };
    if (take('(')) {
      const inner = expression(depth + 1);
      if (take(')')) return inner;
      throw unexpected();
    }
    const token = tokens[at];
    if (token === undefined || /^(?:\)|and|or)$/i.test(token)) throw unexpected();
    at++;
    if (/^(?:1|any|all)$/i.test(token) && take('of')) return (/all/i.test(token) ? allOf : anyOf)(matching());
    if (names.includes(token)) return selection(token);
    throw new RuleFault(`its condition names "${token}", which is not defined`);
  }

  function matching(): Check[] {
    const pattern = tokens[at];
    if (pattern === undefined) throw unexpected();
    at++;
    const found = names.filter(pattern === 'them' ? (name) => !name.startsWith('_') : compileWildcard(pattern));
    if (found.length === 0) throw new RuleFault(`in its condition, "${pattern}" matches no selection`);
    return found.map(selection);
  }

  const check = expression(0);
  if (at < tokens.length) throw unexpected();
  return check;
}
