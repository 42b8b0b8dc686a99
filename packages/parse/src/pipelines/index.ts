// Pipelines: parsers, filters and templates in stages, for the rules that need other fields than the format gives.
export { CONVERSIONS } from './conversions.ts';
export { pipelineFaults } from './faults.ts';
export { VALUE_LABEL } from './fields.ts';
export { patternParts } from './pattern.ts';
export type { Pipeline, Stage } from './schema.ts';
export { ERROR_LABEL } from './stages.ts';
