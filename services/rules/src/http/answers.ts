// The shapes of the API's answers, for the console. Types only: no code of the service reaches a browser.
export type { Backtest, Lines, Verdict } from '@logbuddy/workbench';
export type { Axis, Range } from '../activity.ts';
export type { Silence } from '../delivery/intake/silences.ts';
export type { DeliveryState, Detail, Receipt, Recorded } from '../store/history.ts';
export type { DeliveryItem, WaitReason } from '../store/outbox.ts';
export type { Throughput } from './activity.ts';
export type { Timeline, TimelineRange } from './alerts.ts';
export type { AlertNames, ListedAlert, ListedRule, RulePage } from './catalogue-routes.ts';
export type { Covering } from './covering.ts';
export type { Incident } from './incidents.ts';
export type { AuditEntry, Me } from './people.ts';
export type { SourceStatus, Status } from './status.ts';
export type { ExplainAnswer } from './workbench.ts';
