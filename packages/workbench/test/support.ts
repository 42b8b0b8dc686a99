import { loadTree } from '@logbuddy/config';

/** A loaded config's one source, as the workbench takes it. */
export function subjectOf(source, rules = {}) {
  const dataSources = {
    app: { path: 'app.log', logFormat: { logType: 'JSON' }, maxOutOfOrderMillis: '4s', ...source },
  };
  const { faults, sources, ...config } = loadTree(
    structuredClone({ app: {}, ds: { dataSources }, rule: { rules } }),
    '.',
  );
  const errors = faults.filter(({ warning }) => !warning);
  if (errors.length > 0) throw new Error(JSON.stringify(errors));
  return { ...config, source: sources.get('app') };
}
