// A config with an alert across two sources, and a composite of it.
const is = (message, more) => ({ check: { field: 'message', equals: message }, ...more });

export const badDeploy = {
  groupBy: ['service'],
  ordered: true,
  timeWindowMillis: '10m',
  requiredRules: [is('deployed', { source: 'deploys', groupBy: ['app'] }), is('failed', { count: 2 })],
};

/** For `configure`. The source `app` has the alerts. */
export function acrossSources(lab, more = {}) {
  const maxOutOfOrderMillis = 200;
  const alerts = {
    'bad-deploy': { ...badDeploy, ...more },
    page: { type: 'composite', all: ['bad-deploy'], none: ['deploys/freeze'], groupBy: ['service'], ...more },
  };
  const freeze = { requiredRules: [is('freeze')], timeWindowMillis: '1m' };
  const deploys = { path: lab.path('logs/deploys.log'), logFormat: { logType: 'JSON' }, alertData: { freeze } };
  return { alerts, source: { maxOutOfOrderMillis }, sources: { deploys: { ...deploys, maxOutOfOrderMillis } } };
}

export const deployed = (time = Date.now()) => ({
  timestamp: new Date(time).toISOString(),
  message: 'deployed',
  app: 'cart',
});
export const failed = (time = Date.now()) => ({
  timestamp: new Date(time).toISOString(),
  message: 'failed',
  service: 'cart',
});
