import { alertsByName, type Config, type SourceConfig } from '@logbuddy/config';
import { createRedactor } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';

/** Masks what a command prints about one source as the rule service would, since output ends up in CI logs and chats. */
export function maskingOf({ app }: Pick<Config, 'app'>, source: SourceConfig) {
  const redactor = createRedactor(app.redact, app.redactExcept);
  const alerts: Map<string, object[]> = alertsByName(source);
  const valueFieldOf = (alert: { field?: string } = {}) => alert.field;
  return {
    ...redactor,
    notification: <T extends Notification>(one: T) =>
      redactor.notification(one, valueFieldOf(alerts.get(one.alertName)?.[0])),
  };
}
