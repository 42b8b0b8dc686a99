// A peer has the three checks of `throughput json`, and only writes its matches to a file: no windows, commits or delivery.
// Tuned, it first drops lines by their raw text, with a pattern that is written by hand for this one log.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { isSelected } from '../logs/web-log.mjs';
import { measure } from '../support/measure.mjs';
import { needFluentBit, needSyslogNg, startFluentBit, startSyslogNg } from '../support/peers.mjs';
import { countLines, perMillion, untilSeldom } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';
import { throughputOf } from './throughput.mjs';

const GOAL = 0.5;
const OUT = 'matches';
const PREFILTER = '"ERROR"|connection re|"durationMs":[0-9]{4}';

function syslogNg(lab, file, isTuned) {
  return startSyslogNg(lab, [
    `source { file("${file}" flags(no-parse) log-fetch-limit(10000) log-iw-size(100000)); }`,
    ...(isTuned ? [`filter { message('${PREFILTER}') }`] : []),
    'parser { json-parser(prefix("row.")); }',
    `filter { "\${row.level}" eq "ERROR" or "\${row.durationMs}" > "2000"
      or match('connection (refused|reset)' value("row.message")) }`,
    `destination { file("${lab.path(OUT)}" template("$MSG\\n") log-fifo-size(100000) flush-lines(1000)); }`,
  ]);
}

/** Its grep filter cannot compare numbers. 0 keeps a record as it is, and -1 drops it. */
const LUA = `function judge(tag, time, row)
  local keep = row.level == "ERROR" or row.durationMs > 2000
    or row.message:find("connection refused", 1, true) or row.message:find("connection reset", 1, true)
  return keep and 0 or -1, time, row
end`;

function fluentBit(lab, path, isTuned) {
  const buffers = { buffer_chunk_size: '128k', buffer_max_size: '128k', static_batch_size: '4M' };
  const prefilter = [
    { name: 'grep', match: '*', regex: `log ${PREFILTER}` },
    { name: 'parser', match: '*', key_name: 'log', parser: 'json' },
  ];
  return startFluentBit(lab, {
    inputs: [{ name: 'tail', path, read_from_head: true, ...buffers, ...(!isTuned && { parser: 'json' }) }],
    filters: [...(isTuned ? prefilter : []), { name: 'lua', match: '*', call: 'judge', code: LUA }],
    outputs: [{ name: 'file', match: '*', path: lab.dir, file: OUT, format: 'plain' }],
  });
}

const rowOf = (needProgram, start, isTuned) => async (bench, lab) => {
  needProgram();
  const log = bench.jsonLog(bench.scaled());
  const expected = log.count(isSelected);
  const { cpu, megabytes } = await bench.median(async () => {
    const out = lab.write(OUT, '');
    let size = 0;
    const hasAll = () => {
      const before = size;
      size = fs.statSync(out).size;
      return size === before && countLines(out) >= expected;
    };
    const result = await measure(
      () => start(lab, log.file, isTuned),
      (run) => untilSeldom(run, `${expected} matches`, hasAll).then(() => run.stop()),
    );
    assert.equal(countLines(out), expected);
    return result;
  });
  const own = await throughputOf(bench, lab, 'json', log.lines);
  return [perMillion(cpu, log.lines), cpu / (await bench.yardstick(log)), megabytes, atMost(GOAL, own.cpu / cpu)];
};

export default {
  about: 'other programs on the file and checks of `throughput json`, plain and with a raw-text prefilter',
  columns: { 'CPU s per million': 2, '× yardstick': 2, 'peak MB': 0, 'LogBuddy ÷ peer (goal)': 2 },
  workloads: {
    'syslog-ng': rowOf(needSyslogNg, syslogNg, false),
    'syslog-ng-tuned': rowOf(needSyslogNg, syslogNg, true),
    'fluent-bit': rowOf(needFluentBit, fluentBit, false),
    'fluent-bit-tuned': rowOf(needFluentBit, fluentBit, true),
  },
};
