import { isListed } from '@logbuddy/config';
import type { Metrics, Sample } from '@logbuddy/server';
import type { RuleService } from './rule-service.ts';
import type { Session } from './session.ts';

type Status = NonNullable<Session['status']>;

const STATES = ['waiting', 'running', 'failing', 'stopped'];

const PER_SOURCE: [name: string, help: string, value: (status: Status) => number | undefined][] = [
  ['records_read_total', 'Records committed.', ({ progress }) => progress.counts.read],
  ['records_parsed_total', 'Records that had to be parsed.', ({ progress }) => progress.counts.parsed],
  ['parse_failures_total', 'Of those, the ones that did not parse.', ({ progress }) => progress.counts.parseFailures],
  ['entries_undated_total', 'Entries with no usable time.', ({ progress }) => progress.counts.undated],
  ['entries_misfit_total', 'Entries with a field of the wrong type.', ({ progress }) => progress.counts.misfits],
  ['entries_late_total', 'Entries that were behind the clock.', ({ stats }) => stats.late],
  ['records_ignored_total', 'Records read while asleep.', ({ progress }) => progress.counts.ignored],
  ['source_clock_timestamp_seconds', "The source's event time.", ({ stats: { clock } }) => clock && clock / 1000],
];

const PER_ALERT = [
  ['notifications_total', 'Notifications raised, silenced or not.', 'notifications'],
  ['groups', 'Groups with state.', 'groups'],
  ['groups_dropped_total', 'Groups dropped past maxGroups.', 'droppedGroups'],
] as const;

/** Shows what status shows. Counts come from the store, so they outlive a restart. */
export function addServiceMetrics(metrics: Metrics, service: RuleService): void {
  const names = () => [...service.config.sources.keys()];
  const ofSources = (samples: (source: string, status: Status) => Sample[]) => () =>
    names().flatMap((source) => {
      const { status } = service.session(source);
      return status ? samples(source, status) : [];
    });

  for (const [name, help, value] of PER_SOURCE) {
    const samples = ofSources((source, status) => [[{ source }, value(status)]]);
    metrics.read(`logbuddy_${name}`, help, ['source'], samples);
  }
  for (const [name, help, count] of PER_ALERT) {
    const samples = ofSources((source, { stats }) => {
      const config = service.config.sources.get(source)!;
      return Object.entries(config.alertData)
        .filter(([key]) => isListed(config, key, stats.alerts[key]))
        .map(([key, { alertName = key }]) => [{ source, alert: alertName }, stats.alerts[key]?.[count]]);
    });
    metrics.read(`logbuddy_${name}`, help, ['source', 'alert'], samples);
  }
  const matches = ofSources((source, { stats }) =>
    Object.entries(stats.rules).map(([rule, { matches }]) => [{ source, rule }, matches]),
  );
  metrics.read('logbuddy_rule_matches_total', 'Entries that matched a rule.', ['source', 'rule'], matches);

  metrics.read('logbuddy_source_state', '1 for the state that a source is in.', ['source', 'state'], () =>
    names().flatMap((source) => {
      const now = service.healthOf(source).state;
      return STATES.map((state): Sample => [{ source, state }, Number(state === now)]);
    }),
  );
  metrics.read('logbuddy_source_lag', "What is still to read, in the platform's unit.", ['source', 'platform'], () =>
    [...service.config.sources].map(([source, { pathInfo }]) => [
      { source, platform: pathInfo.platform },
      service.healthOf(source).lag,
    ]),
  );
  metrics.readOne('logbuddy_sleeping', '1 while entries are ignored.', () =>
    Number(service.sleep.period !== undefined),
  );
  metrics.readOne('logbuddy_config_reload_failing', '1 from a reload that fails until one succeeds.', () =>
    Number(!!service.reloadFailure),
  );
  metrics.readOne('logbuddy_store_failing', '1 while the rule service cannot commit.', () => Number(!!service.failure));

  metrics.read('logbuddy_deliveries', 'Deliveries that are pending or dead.', ['state'], async () => {
    const counts = (await service.deliveryCounts()) ?? {};
    return Object.entries<number>(counts).map(([state, count]) => [{ state }, count]);
  });
  metrics.read('logbuddy_endpoint_failing_seconds', 'For how long every attempt has failed.', ['endpoint'], () =>
    service.dispatcher.senders.failing().map(({ endpoint, since }) => [{ endpoint }, (Date.now() - since) / 1000]),
  );
}
