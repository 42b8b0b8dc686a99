// Checks: the tests that rules make on entries, from their schema to the functions that evaluate them.
export * from './cidr.ts';
export * from './comparisons.ts';
export * from './compile.ts';
export * from './conditions.ts';
export * from './elements.ts';
export * from './entry.ts';
export * from './faults.ts';
export * from './levels.ts';
export * from './matcher.ts';
export * from './record-values.ts';
export * from './regex/index.ts';
export * from './regex/literals.ts';
export * from './regex/trie.ts';
export * from './schema.ts';
export * from './text-search.ts';
export * from './time-parts.ts';
export * from './wildcard.ts';
