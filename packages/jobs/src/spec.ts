import type { TObject } from '@logbuddy/base';
import { type Alert, AlertSchema, type EngineSpec, specOf } from '@logbuddy/engine';

type OwnAlert = Partial<Alert> & Pick<Alert, 'type'>;

function withDefaults(alert: OwnAlert): Alert {
  const { properties }: TObject = AlertSchema.allOf[AlertSchema.properties.type.enum.indexOf(alert.type)].then;
  const defaults = Object.entries(properties).flatMap(([key, own]) => ('default' in own ? [[key, own.default]] : []));
  return { ...Object.fromEntries(defaults), ...alert };
}

/** A job's own alerts. They need no validation, and loading the config's schemas would slow each start. */
export function specFor(name: string, alerts: Record<string, OwnAlert>, maxOutOfOrderMillis: number): EngineSpec {
  const alertData = Object.fromEntries(Object.entries(alerts).map(([key, alert]) => [key, withDefaults(alert)]));
  return specOf({ name, alertData, requiredRules: [], maxOutOfOrderMillis }, {});
}
