// `levelRules` give a level to records that state none, such as ERROR to a request with a 5xx status. The first rule
// whose check holds decides. Where none does, the record keeps its own level.
import { type Fault, under } from '@logbuddy/base';
import { type Check, checkFaults, compileCheck, fieldsOf, LEVELS, normalizeLevel } from '@logbuddy/checks';
import type { Settings } from '../settings.ts';

type LevelRules = NonNullable<Settings['levelRules']>;
type Getter<Draft> = (draft: Draft) => string | undefined;

/** Makes the getter of `level`. `getterOf` gives each field as the rules' checks see it, with the record's own level. */
export function levelByRules<Draft extends { time: number }>(
  rules: LevelRules,
  getterOf: (field: string) => Getter<Draft>,
): Getter<Draft> {
  const compiled = rules.map(({ level, when }) => {
    const fields = fieldsOf(when);
    return { level: normalizeLevel(level), getters: fields.map(getterOf), holds: compileCheck(when, fields) };
  });
  const ownLevel = getterOf('level');
  return (draft) => {
    for (const { level, getters, holds } of compiled) {
      if (holds({ time: draft.time, values: getters.map((get) => get(draft)) })) return level;
    }
    return ownLevel(draft);
  };
}

/**
 * An equivalent check in which `level` means the record's own level, and the rules' checks are spelled out. The
 * raw-text filter is compiled from this, so it needs no knowledge of level rules.
 */
export function inlineLevelRules(check: Check, rules: LevelRules | undefined): Check {
  if (!rules?.length) return check;
  if (check.all) return { all: check.all.map((item) => inlineLevelRules(item, rules)) };
  if (check.any) return { any: check.any.map((item) => inlineLevelRules(item, rules)) };
  if (check.not) return { not: inlineLevelRules(check.not, rules) };
  if (!fieldsOf(check).includes('level')) return check;
  // A comparison of the level with another field cannot be decided here. Nothing is filtered by a negated check.
  if (fieldsOf(check).length > 1) return { not: { not: check } };
  const accepts = compileCheck(check, ['level']);
  const noneOfFirst = (count: number): Check[] => rules.slice(0, count).map(({ when }) => ({ not: when }));
  const byRule = rules.flatMap(({ level, when }, i) =>
    accepts({ time: 0, values: [normalizeLevel(level)] }) ? [{ all: [when, ...noneOfFirst(i)] }] : [],
  );
  return { any: [...byRule, { all: [check, ...noneOfFirst(rules.length)] }] };
}

export function levelRuleFaults({ levelRules = [] }: Settings): Fault[] {
  return levelRules.flatMap(({ level, when }, i) =>
    under(
      ['levelRules', i],
      [
        ...(LEVELS.includes(normalizeLevel(level))
          ? []
          : [{ path: ['level'], message: `must be one of ${LEVELS.join(', ')}` }]),
        ...under(['when'], checkFaults(when)),
      ],
    ),
  );
}
