import { logsOf } from './lab.mjs';

/** A log row at level ERROR, dated now. */
export const error = (message, more = {}) => ({
  timestamp: new Date().toISOString(),
  level: 'ERROR',
  message,
  ...more,
});

export const messagesOf = (notifications) => notifications.flatMap(logsOf).map((line) => JSON.parse(line).message);

/** A config in which `count` errors within an hour make one notification for `hook`. */
export const errorsTo = (hook, count = 1, alert = {}) => ({
  rules: { errors: { check: { level: 'ERROR' }, logTargetCount: count } },
  alerts: { errors: { requiredRules: ['errors'], timeWindowMillis: '1h', alertEndpoints: [hook.url], ...alert } },
});
