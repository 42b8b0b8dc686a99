// Rule files that were written for other tools, such as Sigma's. Each format is a package that reads its files with
// these functions and gives `ImportedRules`, which the config turns into alerts.
export * from './cache.ts';
export * from './documents.ts';
export * from './find.ts';
export * from './imported.ts';
export * from './lines.ts';
