// Starts syslog-ng and Fluent Bit in a lab, which also ends them.
import fs from 'node:fs';
import { stringify } from 'yaml';
import { Run } from '../../tests/support/lab.mjs';
import { onPath } from '../../tests/support/programs.mjs';
import { need, Skip } from './bench.mjs';

/** The folder into which Debian's syslog-ng-core is unpacked, or / where it is installed. */
export const syslogNgRoot = () => process.env.SYSLOG_NG || (onPath('syslog-ng') === '/usr/sbin/syslog-ng' && '/');

export function needSyslogNg() {
  const root = process.env.SYSLOG_NG;
  if (!root) return need('syslog-ng', 'the Debian package syslog-ng-core, which may be unpacked at $SYSLOG_NG');
  if (!fs.existsSync(`${root}/usr/sbin/syslog-ng`)) throw new Skip(`SYSLOG_NG has no usr/sbin/syslog-ng in ${root}`);
  return `${root}/usr/sbin/syslog-ng`;
}

export const needFluentBit = () => need('fluent-bit', 'fluentbit.io');

function start(lab, command, env) {
  const run = new Run(command, { cwd: lab.dir, env: { ...process.env, ...env } });
  lab.runs.push(run);
  return run;
}

/** `steps` are those of one log path. Its `pidFile` appears once it has started. */
export function startSyslogNg(lab, steps) {
  const config = `@version: 3.38
    options { use-dns(no); dns-cache(no); keep-hostname(yes); stats-freq(0); mark-freq(0); };
    log { ${steps.join(';\n')}; flags(flow-control); };`;
  const state = fs.mkdtempSync(lab.path('syslog-ng-'));
  const libraries = process.env.SYSLOG_NG && `${process.env.SYSLOG_NG}/usr/lib/syslog-ng`;
  const flags = Object.entries({
    cfgfile: lab.write(`${state}/conf`, config),
    'persist-file': `${state}/persist`,
    pidfile: `${state}/pid`,
    control: `${state}/control`,
    ...(libraries && { 'module-path': `${libraries}/${fs.readdirSync(libraries).find((name) => /^\d/.test(name))}` }),
  }).map(([flag, file]) => `--${flag}=${file}`);
  const run = start(
    lab,
    [needSyslogNg(), '--foreground', '--no-caps', ...flags],
    libraries && { LD_LIBRARY_PATH: libraries },
  );
  return Object.assign(run, { pidFile: `${state}/pid` });
}

/** `pipeline` is that of its YAML config, and may use the parser `json`. */
export function startFluentBit(lab, pipeline) {
  const service = { flush: 0.1, grace: 1, log_level: 'warn' };
  const config = { service, parsers: [{ name: 'json', format: 'json' }], pipeline };
  return start(lab, [needFluentBit(), '--config', lab.write('fluent-bit.yaml', stringify(config))]);
}
