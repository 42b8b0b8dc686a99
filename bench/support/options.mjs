// The command line of the benchmark and of the trials.
import { parseArgs } from 'node:util';

function refuse(message) {
  console.error(`${message}\nSee --help.`);
  process.exit(2);
}

/** Each option is `[default, description]`: a flag if the default is false, and else a whole number. */
export function readOptions(usage, options, { takesNames = false } = {}) {
  const entries = Object.entries({ ...options, help: [false, 'prints this'] });
  const types = entries.map(([name, [preset]]) => [name, { type: preset === false ? 'boolean' : 'string' }]);
  let given;
  try {
    given = parseArgs({ options: Object.fromEntries(types), allowPositionals: takesNames });
  } catch (error) {
    refuse(error.message);
  }
  if (given.values.help) {
    const flagOf = (name, preset) => `--${name}${preset === false ? '' : ` ${preset ?? 'N'}`}`;
    const lines = entries.map(([name, [preset, text]]) => `  ${flagOf(name, preset).padEnd(26)}${text}`);
    console.log(`${usage}\n\n${lines.join('\n')}`);
    process.exit(0);
  }
  const values = entries.map(([name, [preset]]) => {
    const value = given.values[name];
    if (typeof value !== 'string') return [name, value ?? preset];
    if (!/^[1-9]\d*$/.test(value)) refuse(`--${name} takes a whole number above 0, and not "${value}".`);
    return [name, Number(value)];
  });
  return { ...Object.fromEntries(values), names: given.positionals };
}

/** The suites to run, each with its workloads. */
export function choose(suites, names) {
  const workloadsOf = (suite) => Object.keys(suites[suite].workloads);
  const chosen = new Map();
  const add = (suite, ...workloads) => chosen.set(suite, [...(chosen.get(suite) ?? []), ...workloads]);
  let last;
  for (const name of names.length > 0 ? names : Object.keys(suites)) {
    if (Object.hasOwn(suites, name)) {
      last = name;
      add(name);
    } else if (last) {
      if (!workloadsOf(last).includes(name)) {
        refuse(`${last} has no workload "${name}". It has ${workloadsOf(last).join(', ')}.`);
      }
      add(last, name);
    } else {
      const owners = Object.keys(suites).filter((suite) => workloadsOf(suite).includes(name));
      if (owners.length === 0) refuse(`No suite or workload is named "${name}".`);
      for (const suite of owners) add(suite, name);
    }
  }
  return [...chosen].map(([suite, workloads]) => [suite, workloads.length > 0 ? workloads : workloadsOf(suite)]);
}
