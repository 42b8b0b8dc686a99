// Notifications on their way out: masking, routing, and one attempt to send to each type of endpoint.
export { type Audience, type Outcome, RESEND_MILLIS } from './destination.ts';
export { typeOfUrl } from './destinations/index.ts';
export * from './endpoint.ts';
export { fingerprint } from './fingerprint.ts';
export * from './heartbeat.ts';
export { isHttpUrl, urlFaults } from './http.ts';
export { MASK, maskTemplate } from './masks.ts';
export * from './message.ts';
export { type AiSettings, writeOverview } from './overview.ts';
export * from './rate-limiter.ts';
export * from './redact.ts';
export { matchingRoutes, type Route, type Routed, routedOf } from './routes.ts';
export * from './settings.ts';
export * from './weekly.ts';
