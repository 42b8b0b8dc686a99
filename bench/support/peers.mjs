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
  const service = { flush: 0.05, grace: 1, log_level: 'warn' };
  const config = { service, parsers: [{ name: 'json', format: 'json' }], pipeline };
  return start(lab, [needFluentBit(), '--config', lab.write('fluent-bit.yaml', stringify(config))]);
}

/** Patterns on the raw text that let through every line that the usual three checks select. */
export const PREFILTERS = ['"level":"ERROR"', 'connection re', '"durationMs":[0-9]{4}'];

/** Fluent Bit's grep filter cannot compare numbers. 0 keeps a record as it is, and -1 drops it. */
const LUA = `function judge(tag, time, row)
  local keep = row.level == "ERROR" or row.durationMs > 2000
    or row.message:find("connection refused", 1, true) or row.message:find("connection reset", 1, true)
  return keep and 0 or -1, 0, 0
end`;

/** Tails `path`, and writes the lines that the usual three checks select to `out`, a file of the lab. */
export function filterWithFluentBit(lab, path, out, isTuned) {
  const buffers = { buffer_chunk_size: '128k', buffer_max_size: '128k', static_batch_size: '4M' };
  const tail = { name: 'tail', path, read_from_head: true, file_cache_advise: false, threaded: false, ...buffers };
  // One pattern for each text: Fluent Bit's regex engine searches for a leading literal quickly, but not for alternatives.
  const prefilter = [
    { name: 'grep', match: '*', logical_op: 'or', regex: PREFILTERS.map((pattern) => `log ${pattern}`) },
    { name: 'parser', match: '*', key_name: 'log', parser: 'json' },
  ];
  return startFluentBit(lab, {
    inputs: [isTuned ? tail : { ...tail, parser: 'json' }],
    filters: [...(isTuned ? prefilter : []), { name: 'lua', match: '*', call: 'judge', code: LUA }],
    outputs: [{ name: 'file', match: '*', path: lab.dir, file: out, format: 'plain', workers: 0 }],
  });
}
