// A source's `lokiRules` key. Every config load needs this schema, so it imports nothing else of the package.
import { Dictionary, Duration, type Static, type TObject, Type } from '@logbuddy/base';

export const lokiSettings = {
  labels: Dictionary(Type.String(), { default: {}, description: 'The stream labels of lines that come with none' }),
  intervalMillis: Duration({ least: 1000, default: 60_000, description: 'For groups that have no interval' }),
};
export type LokiSettings = Static<TObject<typeof lokiSettings>>;
