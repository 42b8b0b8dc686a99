import fs from 'node:fs';
import { Lab } from '../../tests/support/lab.mjs';
import { megabytesOf } from '../support/measure.mjs';
import { readOptions } from '../support/options.mjs';
import { startSteadyLoad } from '../support/steady-load.mjs';
import { Table } from '../support/table.mjs';

const { minutes, rate, seed } = readOptions(
  "Memory, the data folder and the delay from a line's write to its webhook, under a steady load with rotation.",
  { minutes: [15, 'how long it runs'], rate: [50_000, 'lines a second'], seed: [1, 'for the made-up log'] },
);
const COLUMNS = ['lines written', 'lines behind', 'memory MB', 'data MB', 'median, ms', 'p99, ms', 'worst, ms'];

const lab = new Lab();
try {
  const load = await startSteadyLoad(lab, rate, seed);
  const table = new Table(Object.fromEntries(COLUMNS.map((title) => [title, 0])), [`minute ${minutes}`]);
  for (let minute = 1; minute <= minutes; minute++) {
    await load.writeUntil(60 * minute);
    const data = fs
      .readdirSync(lab.path('data'))
      .reduce((sum, name) => sum + fs.statSync(lab.path(`data/${name}`)).size, 0);
    const behind = load.written() - (await lab.status()).read;
    const sizes = [megabytesOf(load.pid, 'VmRSS'), data / 2 ** 20];
    table.print(`minute ${minute}`, [load.written(), behind, ...sizes, ...load.takeDelays()]);
  }
  const { read, late } = await load.finish();
  console.log(`${read} lines written and read, ${late} late`);
} finally {
  await lab.close();
}
