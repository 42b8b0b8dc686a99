import { append, Dictionary, Duration, FilePath, List, type Static, Strict, Type, Variants } from '@logbuddy/base';
import { checkDefinition, RuleSchema } from '@logbuddy/checks';
import { type Alert, AlertSchema, type LinkedSource } from '@logbuddy/engine';
import { deliverySettings } from '@logbuddy/notify';
import { type LogFormat, LogFormatSchema } from '@logbuddy/parse';
import type { LeftOutRule, RuleOrigin } from '@logbuddy/rule-files';
import { type PathInfo, PLATFORMS } from '@logbuddy/sources';
import { LookupSchema } from './lookups.ts';
import { type RuleFiles, type RuleFormatKey, ruleFormatKeys } from './rule-formats.ts';
import { RuleTestFile } from './rule-test-schema.ts';
import { TokensSchema } from './tokens.ts';

const Port = (port: number, description: string) =>
  Type.Integer({ minimum: 1, maximum: 65_535, default: port, description });
const Host = (host: string, description: string) => Type.String({ pattern: '^[\\w.:-]+$', default: host, description });

/** The keys of app.conf that a service reads once, as it starts. */
export const listenerSettings = {
  serverPort: Port(8081, "The ingest service's HTTP port"),
  controlPanelServerPort: Port(8080, "The rule service's HTTP port"),
  gatewayPort: Port(8000, "The control panel's port"),
  grpcSettings: Strict(
    {
      serverHost: Host('localhost', 'Where the rule service is'),
      serverPort: Port(9090, "The rule service's gRPC port"),
      maxLinesPerReq: Type.Integer({ minimum: 1, default: 8192, description: 'The most entries in one gRPC message' }),
    },
    { default: {} },
  ),
  ingestHost: Host('localhost', 'Where the other services find the ingest service'),
  bindHost: Host('127.0.0.1', 'The address of every listener. Anything but loopback needs LOGBUDDY_TOKEN'),
  advertiseHost: Type.Optional(
    Type.String({ pattern: '^[\\w.:-]*$', description: 'Where the other members of a cluster reach this process' }),
  ),
  store: Type.Optional(Type.String({ description: 'A postgres:// URL, in place of the data folder' })),
  tls: Type.Optional(Strict({ certFile: FilePath(), keyFile: FilePath(), caFile: Type.Optional(FilePath()) })),
  publicUrl: Type.Optional(Type.String({ description: 'The address at which people reach the control panel' })),
};

const App = Strict({ ...listenerSettings, tokens: TokensSchema, ...deliverySettings });
export type AppConfig = Static<typeof App>;

const Locations = (options = {}) => List(Type.String({ minLength: 1 }), { minItems: 1, ...options });

const PathInfoSchema = Variants<PathInfo>(
  'platform',
  Object.fromEntries(
    Object.entries(PLATFORMS).map(([name, { options, takesLocationList }]) => [
      name,
      Strict({
        platform: Type.Literal(name),
        location: Type.Optional(takesLocationList ? Locations() : Type.String({ minLength: 1 })),
        options: { ...options, default: {} },
      }),
    ]),
  ),
);

const AlertRef = Type.Unsafe<Alert>({ $ref: '#/definitions/alert' });

/** A format may leave `logType` to its preset. The loader fills that in, and reports a format that has neither. */
const LogFormatOrPreset = Type.Unsafe<LogFormat & { preset?: string }>({
  ...LogFormatSchema,
  properties: {
    preset: Type.String({ description: 'The format of a well-known program; "logbuddy presets" lists them' }),
    ...LogFormatSchema.properties,
  },
  required: [],
});

const Source = Strict({
  name: Type.Optional(Type.String({ description: 'Equal to its key' })),
  pathInfo: Type.Optional(PathInfoSchema),
  path: Type.Optional(Locations({ description: 'A FILE_TEXT location, used where pathInfo is absent' })),
  logFormat: LogFormatOrPreset,
  requiredRules: Type.Array(Type.String(), {
    default: [],
    description: 'Rules that are counted even if no alert names them',
  }),
  alertData: Dictionary(AlertRef, { default: {} }),
  ...ruleFormatKeys,
  maxOutOfOrderMillis: Duration({ default: 2000, description: 'How far behind the newest entry the clock stays' }),
  idleMillis: Duration({
    default: 0,
    description: 'How long a source is quiet before its clock runs on by itself (15m for a table)',
  }),
  schedule: Strict(
    {
      delayAfterStartUpMillis: Duration({ default: 0 }),
      intervalsMillis: Type.Array(Duration(), {
        default: [],
        description: 'Pauses after reading to the end, taken in turn',
      }),
    },
    { default: {} },
  ),
});

export interface SourceConfig
  extends Static<typeof Source>,
    Pick<LinkedSource, 'disabled' | 'exports' | 'derived'>,
    Partial<Record<RuleFormatKey, RuleFiles>> {
  name: string;
  pathInfo: PathInfo;
  /** What came of its rule files. `origins` has the keys of their alerts, which are in `alertData`. */
  imported?: { count: number; origins: Record<string, RuleOrigin>; leftOut: LeftOutRule[] };
}

/**
 * A source's alerts, by the names that their notifications have. Only Loki's rules can share a name. Those have the same
 * keys for delivery, and may differ in all else.
 */
export function alertsByName({ alertData }: SourceConfig): Map<string, Alert[]> {
  const byName = new Map<string, Alert[]>();
  for (const key in alertData) {
    const alert = alertData[key]!;
    if (!alert.silent) append(byName, alert.alertName ?? key, alert);
  }
  return byName;
}

/** One JSON Schema for each of app.conf, ds.conf and rule.conf, less `definitions`. */
export const FILE_SCHEMAS = {
  app: App,
  ds: Strict({
    dataSources: Dictionary(Source, { default: {} }),
    lookups: Type.Optional(Dictionary(LookupSchema, { description: 'CSV files whose columns become fields' })),
  }),
  rule: Strict({ rules: Dictionary(RuleSchema, { default: {} }) }),
  test: RuleTestFile,
};

export const definitions = { check: checkDefinition, alert: AlertSchema };
