export { type Audience, type Outcome, RESEND_MILLIS } from './destination.ts';
export * from './endpoint.ts';
export * from './heartbeat.ts';
export * from './message.ts';
export { type AiSettings, writeOverview } from './overview.ts';
export * from './redact.ts';
export { matchingRoutes, type Route, type Routed, routedOf } from './routes.ts';
export { fingerprint } from './secrets.ts';
export * from './settings.ts';
