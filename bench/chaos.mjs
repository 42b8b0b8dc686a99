// The long form of tests/chaos.test.ts: node bench/chaos.mjs [KILLS] [SEED]
import { chaos } from '../tests/support/chaos.mjs';
import { Lab } from '../tests/support/lab.mjs';
import { judge } from './support/verdict.mjs';

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
const lab = new Lab();
try {
  judge(await chaos(lab, { seed, kills, hangs: kills / 10 }));
} finally {
  await lab.close();
}
