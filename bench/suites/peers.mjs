// A peer has the three checks of `throughput json`, and only writes its matches to a file: no windows, commits or delivery.
// Tuned, it first drops lines by their raw text, with a pattern that is written by hand for this one log.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { isSelected } from '../logs/web-log.mjs';
import { measure } from '../support/measure.mjs';
import { filterWithFluentBit, needFluentBit, needSyslogNg, PREFILTERS, startSyslogNg } from '../support/peers.mjs';
import { countLines, perMillion, untilSeldom } from '../support/runs.mjs';
import { atMost } from '../support/table.mjs';
import { throughputOf } from './throughput.mjs';

const GOAL = 0.5;
const OUT = 'matches';

function syslogNg(lab, file, isTuned) {
  return startSyslogNg(lab, [
    `source { file("${file}" flags(no-parse) log-fetch-limit(10000) log-iw-size(100000)); }`,
    ...(isTuned ? [`filter { message('${PREFILTERS.join('|')}') }`] : []),
    'parser { json-parser(prefix("row.")); }',
    `filter { "\${row.level}" eq "ERROR" or "\${row.durationMs}" > "2000"
      or match('connection (refused|reset)' value("row.message")) }`,
    `destination { file("${lab.path(OUT)}" template("$MSG\\n") log-fifo-size(100000) flush-lines(1000)); }`,
  ]);
}

const fluentBit = (lab, path, isTuned) => filterWithFluentBit(lab, path, OUT, isTuned);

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
