// The `traffic` job: periodic statistics and a high-traffic alert from an HTTP access log.
import { type EngineSpec, planOf } from '@logbuddy/engine';
import { type FormatChoice, type LogFormat, readSample, withDefaults } from '@logbuddy/parse';
import type { Job } from '@logbuddy/protocol';
import { jobOf, PARSED } from '../job.ts';
import { specFor } from '../spec.ts';
import { Aggregator, REQUEST_FIELDS } from './aggregator.ts';

export interface TrafficSettings {
  /** Requests a second, on average over `window`. */
  threshold: number;
  window: number;
  every: number;
  encoding?: string;
}

const DISORDER_MILLIS = 10_000;

const csv: FormatChoice = {
  logType: 'TABLE',
  defaultFields: { timestamp: 'date', message: 'request' },
  reaches: 'date',
};
const columns = ['remotehost', 'rfc931', 'authuser', 'date', 'request', 'status', 'bytes'];
/** The formats that are recognised. The last is the CSV without its header, as `tail -f` gives it. */
const FORMATS: FormatChoice[] = [{ logType: 'ACCESS' }, csv, { ...csv, columns }];

/** The format of a log that starts with these bytes; undefined where it takes more of them to tell. */
export function trafficFormat(head: Buffer, final: boolean, encoding?: string): LogFormat | undefined {
  const formats = FORMATS.map((format) => withDefaults({ ...format, encoding }));
  const hasRequest = (format: LogFormat) =>
    readSample(format, head, ['timestamp', 'status']).some(({ values: [time, status] }) => time && status);
  const format = formats.find(hasRequest) ?? (final ? formats.at(-1) : undefined);
  // A server that writes its header as it starts writes none after a rotation.
  return format?.logType === 'TABLE' ? withDefaults({ ...format, usualColumns: columns }) : format;
}

export function trafficJob({ threshold, window, every }: TrafficSettings): {
  spec: EngineSpec;
  job: Job;
  aggregator: Aggregator;
} {
  const counting = (field: string) => [{ check: { field, exists: true } }];
  const spec = specFor(
    'traffic',
    {
      'section-stats': {
        type: 'report',
        severity: 'info',
        requiredRules: counting('hits'),
        timeWindowMillis: every,
        groupBy: ['section'],
        columns: { errors: { fn: 'sum', field: 'errors' }, bytes: { fn: 'sum', field: 'bytes' } },
      },
      'high-traffic': {
        type: 'metric',
        requiredRules: counting('arrivals'),
        timeWindowMillis: window,
        metric: { fn: 'rate', gt: threshold },
        includeLogs: false,
      },
    },
    DISORDER_MILLIS,
  );
  for (const alert of spec.alerts) {
    const rule = alert.rules[0]!;
    rule.name = 'requests';
    alert.weight = rule.check.field;
  }
  const plan = { fields: [...REQUEST_FIELDS, 'parseError'], checks: [PARSED], ticks: true, datedOnly: true };
  const aggregator = new Aggregator(planOf(spec).fields, DISORDER_MILLIS, every);
  return { spec, job: jobOf(csv, plan, DISORDER_MILLIS), aggregator };
}
