// The six levels, and the spellings that logs use for them.
const SPELLINGS = {
  TRACE: 'verbose finer finest trc v 10',
  DEBUG: 'dbug dbg fine d 20',
  INFO: 'information informational notice inf i 30',
  WARN: 'warning wrn w 40',
  ERROR: 'err eror severe e 50',
  FATAL: 'crit critical alert emerg emergency panic ftl f 60',
};

/** From least to most severe. */
export const LEVELS: readonly string[] = Object.keys(SPELLINGS);

/** A spelling, in capitals, to the level that it means. */
export type LevelTable = ReadonlyMap<string, string>;

const STANDARD: LevelTable = new Map(
  Object.entries(SPELLINGS).flatMap(([level, spellings]) =>
    [level, ...spellings.toUpperCase().split(' ')].map((spelling) => [spelling, level] as const),
  ),
);

export function normalizeLevel(text: string, table: LevelTable = STANDARD): string {
  const exact = table.get(text);
  if (exact !== undefined) return exact;
  const capitals = text.toUpperCase();
  return table.get(capitals) ?? capitals;
}

/** The standard spellings, overridden by a source's own. */
export function levelTable(own: Record<string, string> = {}): LevelTable {
  const more = Object.entries(own).map(([spelling, level]) => [spelling.toUpperCase(), normalizeLevel(level)] as const);
  return new Map([...STANDARD, ...more]);
}

/** Every text, in capitals, that `normalizeLevel` turns into `level`. */
export function spellingsOf(level: string, table: LevelTable): string[] {
  const listed = [...table].filter(([, meaning]) => meaning === level).map(([spelling]) => spelling);
  return table.has(level) ? listed : [level, ...listed];
}
