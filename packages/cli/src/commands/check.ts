import { configOf, type GlobalOptions } from '../config.ts';
import { counted, print, tell } from '../terminal/output.ts';

export async function check(options: GlobalOptions): Promise<void> {
  const { sources, rules, warnings } = configOf(options);
  for (const warning of warnings) tell(`warning: ${warning}`);
  const alerts = [...sources.values()].reduce((sum, { alertData }) => sum + Object.keys(alertData).length, 0);
  const totals = [
    counted(sources.size, 'source'),
    counted(Object.keys(rules).length, 'rule'),
    counted(alerts, 'alert'),
  ];
  await print([`The config is valid: ${totals.join(', ')}.`]);
}
