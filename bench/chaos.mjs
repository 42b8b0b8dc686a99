// The long form of tests/chaos.test.ts: node bench/chaos.mjs [KILLS] [SEED]
import { chaos } from '../tests/support/chaos.mjs';
import { Lab } from '../tests/support/lab.mjs';

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
const lab = new Lab();
try {
  const { delivered, replayed, ...happened } = await chaos(lab, { seed, kills, hangs: kills / 10 });
  const without = (list, others) => list.filter((item) => !others.has(item));
  const lost = without(replayed, new Set(delivered));
  const invented = without(delivered, new Set(replayed));
  const secondIds = delivered.length - new Set(delivered).size - (replayed.length - new Set(replayed).size);
  const faults = {
    linesLostOrRepeated: Math.abs(happened.written - happened.read),
    lost: lost.length,
    invented: invented.length,
    secondIds,
  };
  console.table({ ...happened, notifications: replayed.length, ...faults });
  for (const [name, [first]] of Object.entries({ lost, invented })) if (first) console.log(`first ${name}: ${first}`);
  process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0;
} finally {
  await lab.close();
}
