export * from './engine.ts';
export type { RuleStats } from './router.ts';
export * from './schema.ts';
export { type EngineSpec, planOf, specOf } from './spec.ts';
export type { AlertStanding } from './standing.ts';
export { type Escalation, Escalations } from './types/common.ts';
export { resolves } from './types/index.ts';
