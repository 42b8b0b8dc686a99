// Loads and validates the config folder, and reports each fault with its file and line.
export { contextSources } from './context.ts';
export { ConfigFile, type Tree } from './document.ts';
export * from './imports.ts';
export * from './inhibitors.ts';
export * from './job.ts';
export * from './load.ts';
export { columnFaults } from './lookups.ts';
export * from './places.ts';
export * from './presets.ts';
export * from './rule-tests.ts';
export * from './schemas.ts';
export * from './tokens.ts';
