// Alerts: from a source's config to its plan, and from entries and a watermark to notifications. No I/O and no clock.
export { alertFinder } from './compose.ts';
export * from './derived/links.ts';
export * from './derived/merge.ts';
export * from './derived/outlet.ts';
export { type Batch, type Export, nameUnder, type StreamHead } from './derived/stream.ts';
export * from './engine.ts';
export { type Expression, FormulaError, type Grouping, nodesOf, parseFormula } from './formula/parse.ts';
export type { Limits } from './limits.ts';
export * from './linked-replay.ts';
export * from './replay.ts';
export { inlineKeyOf, type RuleStats } from './rule-counts.ts';
export { shownLine } from './sample.ts';
export * from './schema.ts';
export { alertSpecOf, type EngineSpec, planOf, specOf } from './spec.ts';
export type { AlertStanding } from './standing.ts';
export { type Escalation, Escalations } from './types/common.ts';
export { resolves } from './types/index.ts';
export { templatesOf } from './wording.ts';
