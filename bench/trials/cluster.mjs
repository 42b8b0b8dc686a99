import { startKafka } from '../../tests/support/brokers/kafka.mjs';
import { BLOWS, clusterChaos } from '../../tests/support/cluster-chaos.mjs';
import { Lab, range, seeded } from '../../tests/support/lab.mjs';
import { startPostgres } from '../../tests/support/postgres.mjs';
import { readOptions } from '../support/options.mjs';
import { judge } from '../support/verdict.mjs';

const LONGEST_TAKEOVER_SECONDS = 15;

const { rounds, seed } = readOptions('The long form of tests/slow/cluster-chaos.test.ts, with takeover times.', {
  rounds: [10, 'how often each blow is struck'],
  seed: [1, 'for the log and the order of the blows'],
});
const random = seeded(seed);
const shuffled = () =>
  Object.keys(BLOWS)
    .map((blow) => [random(), blow])
    .sort(([a], [b]) => a - b)
    .map(([, blow]) => blow);
const lab = new Lab();
const [postgres, kafka] = await Promise.all([startPostgres(), startKafka()]);
try {
  const blows = range(rounds).flatMap(shuffled);
  const { takeovers, ...outcome } = await clusterChaos(lab, { postgres, kafka, seed, blows });
  const longest = (name) => Math.max(...takeovers.flatMap(({ blow, seconds }) => (blow === name ? seconds : [])));
  console.table(Object.keys(BLOWS).map((blow) => ({ blow, 'longest pause, s': Number(longest(blow).toFixed(1)) })));
  judge(outcome, { slowTakeovers: takeovers.filter(({ seconds }) => seconds > LONGEST_TAKEOVER_SECONDS).length });
} finally {
  await lab.close();
  kafka.close();
  await postgres.close();
}
