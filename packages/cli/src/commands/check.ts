import { describeLeftOut } from '@logbuddy/config';
import { configOf, type GlobalOptions } from '../config.ts';
import { counted, print, tell } from '../terminal/output.ts';

/** `logbuddy check`: loads the config, which throws on any fault, and prints its warnings and totals. */
export async function check(options: GlobalOptions): Promise<void> {
  const { sources, rules, warnings } = await configOf(options);
  for (const warning of warnings) tell(`warning: ${warning}`);
  for (const { name, imported } of sources.values()) {
    for (const rule of imported?.leftOut ?? []) tell(`left out of ${name}: ${describeLeftOut(rule)}`);
  }
  const alerts = [...sources.values()].reduce((sum, { alertData }) => sum + Object.keys(alertData).length, 0);
  const totals = [
    counted(sources.size, 'source'),
    counted(Object.keys(rules).length, 'rule'),
    counted(alerts, 'alert'),
  ];
  await print([`The config is valid: ${totals.join(', ')}.`]);
}
