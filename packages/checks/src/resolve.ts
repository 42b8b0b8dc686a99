// A check as it is written may be a query or name another rule. Loading replaces both, so nothing else meets them.
import { type Fault, messageOf, suggestion, under } from '@logbuddy/base';
import { checkFaults } from './faults.ts';
import { parseQuery, QueryError } from './query/index.ts';
import { compileRegex } from './regex/index.ts';
import type { Check } from './schema.ts';

export type WrittenCheck = Check | string;

/** A few rules that each use the next one twice would otherwise make billions of checks. */
const MAX_SIZE = 100_000;
const MAX_DEPTH = 100;

/** The check that a query stands for. Throws a `QueryError`, which names the column. */
export function compileQuery(text: string): Check {
  return parseQuery(text, (term) => {
    try {
      if (term.matches !== undefined) compileRegex(term.matches);
    } catch (error) {
      return messageOf(error);
    }
    return checkFaults(term).find(({ warning }) => !warning)?.message;
  });
}

/** `check` is undefined where there are faults, here or in a rule that it uses. */
export interface Resolved {
  check: Check | undefined;
  faults: Fault[];
}

interface Measured extends Resolved {
  size: number;
  depth: number;
  /** For a rule that another uses: it has no faults of any kind. */
  isSound?: boolean;
}

const failed = (...faults: Fault[]): Measured => ({ check: undefined, faults, size: 0, depth: 0 });

/** Turns the checks of one config into plain ones. Each rule is resolved once. */
export class CheckResolver {
  readonly #written: ReadonlyMap<string, WrittenCheck | undefined>;
  readonly #resolved = new Map<string, Measured>();
  /** The rules being resolved, each used by the one before. */
  readonly #chain: string[] = [];

  /** A rule whose check is undefined has faults that are reported elsewhere. */
  constructor(rules: ReadonlyMap<string, WrittenCheck | undefined>) {
    this.#written = rules;
  }

  rule(name: string): Resolved {
    return this.#rule(name, 0);
  }

  check(written: WrittenCheck): Resolved {
    return this.#check(written, 0);
  }

  #rule(name: string, above: number): Measured {
    if (!this.#resolved.has(name)) {
      const written = this.#written.get(name);
      this.#chain.push(name);
      this.#resolved.set(name, written === undefined ? failed() : this.#check(written, above));
      this.#chain.pop();
    }
    return this.#resolved.get(name)!;
  }

  #check(written: WrittenCheck, above: number): Measured {
    const tooDeep = () =>
      failed({ path: [], message: `with the rules that it uses, it is nested more than ${MAX_DEPTH} deep` });
    if (above > MAX_DEPTH) return tooDeep();
    const result = typeof written === 'string' ? this.#query(written) : this.#object(written, above);
    if (result.depth > MAX_DEPTH) return tooDeep();
    if (result.size <= MAX_SIZE) return result;
    return failed({ path: [], message: `with the rules that it uses, it has more than ${MAX_SIZE} parts` });
  }

  #query(text: string): Measured {
    try {
      return { check: compileQuery(text), faults: [], size: 1 + (text.length >> 3), depth: 1 };
    } catch (error) {
      if (error instanceof QueryError) return failed({ path: [], message: error.message });
      throw error;
    }
  }

  #object(written: Check, above: number): Measured {
    if (written.rule !== undefined) return this.#reference(written, above);
    const key = (['all', 'any', 'not'] as const).find((name) => written[name] !== undefined);
    if (!key) return { check: written, faults: [], size: 1, depth: 1 };
    const parts = [written[key]!].flat().map((part) => this.#check(part, above + 1));
    const checks = parts.flatMap(({ check }) => check ?? []);
    return {
      check: checks.length < parts.length ? undefined : { ...written, [key]: key === 'not' ? checks[0] : checks },
      faults: parts.flatMap(({ faults }, i) => under(key === 'not' ? [key] : [key, i], faults)),
      size: parts.reduce((sum, { size }) => sum + size, 1),
      depth: 1 + parts.reduce((most, { depth }) => Math.max(most, depth), 0),
    };
  }

  #reference({ rule: name = '', name: _, ...rest }: Check, above: number): Measured {
    const fail = (message: string) => failed({ path: ['rule'], message });
    const [other] = Object.keys(rest);
    if (other) return fail(`"rule" and "${other}" are different checks: list them under "all" or "any"`);
    if (!this.#written.has(name))
      return fail(`no rule is named "${name}"${suggestion(name, [...this.#written.keys()])}`);
    const first = this.#chain.indexOf(name);
    if (first >= 0) return fail(`rules use each other in a cycle: ${[...this.#chain.slice(first), name].join(' → ')}`);
    const used = this.#rule(name, above + 1);
    used.isSound ??= used.check !== undefined && checkFaults(used.check).every(({ warning }) => warning);
    return used.isSound ? { ...used, faults: [] } : failed();
  }
}
