import { type Config, compileSource, loadTree, type Tree } from '@logbuddy/config';
import type { EngineSpec } from '@logbuddy/engine';

/** A source that is only there to hold alerts. Its entries come from elsewhere. */
export function alertSource(alertData: Tree, maxOutOfOrderMillis: number): Tree {
  return { path: '-', logFormat: { logType: 'TEXT' }, alertData, maxOutOfOrderMillis };
}

export function onlySpec({ sources, rules }: Pick<Config, 'sources' | 'rules'>): EngineSpec {
  return compileSource([...sources.values()][0]!, rules).spec;
}

/** A job's own alerts and rules, written as in a config. */
export function specFor(name: string, alerts: Tree, rules: Tree, maxOutOfOrderMillis: number): EngineSpec {
  const dataSources = { [name]: alertSource(alerts, maxOutOfOrderMillis) };
  const config = loadTree({ app: {}, ds: { dataSources }, rule: { rules } }, '.');
  const fault = config.faults.find(({ warning }) => !warning);
  if (fault) throw new Error(`${fault.path.join('.')}: ${fault.message}`);
  return onlySpec(config);
}
