import { chaos } from '../../tests/support/chaos.mjs';
import { Lab } from '../../tests/support/lab.mjs';
import { readOptions } from '../support/options.mjs';
import { judge } from '../support/verdict.mjs';

const { kills, seed } = readOptions('The long form of tests/slow/chaos.test.ts.', {
  kills: [200, 'how often a service is killed'],
  seed: [1, 'for the log and the blows'],
});
const lab = new Lab();
try {
  judge(await chaos(lab, { seed, kills, hangs: kills / 10 }));
} finally {
  await lab.close();
}
