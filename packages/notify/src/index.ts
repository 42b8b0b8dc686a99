export type { Audience, Outcome } from './destination.ts';
export * from './endpoint.ts';
export * from './message.ts';
export * from './settings.ts';
