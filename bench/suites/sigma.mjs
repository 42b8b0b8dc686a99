// Runs made-up Sigma rules, each in a file of its own, on the web service's log.
import { seeded } from '../../tests/support/lab.mjs';
import { perMillion, timeReplay } from '../support/runs.mjs';

const RULES = 3000;
const LINES = 1_000_000;
const AREAS = ['invoices', 'accounts', 'shipping', 'catalog', 'auth'];

/** The first rule looks for refused connections, and the others for texts that no line has. */
function writeRules(lab, seed) {
  const random = seeded(seed);
  const word = () => `zq${Math.floor(random() * 2 ** 50).toString(36)}`;
  for (let i = 0; i < RULES; i++) {
    const texts = Array.from({ length: 10 }, () => (i === 0 ? 'connection refused' : word()));
    const selection = `    logger: app.${AREAS[i % AREAS.length]}\n    message|contains:\n${texts.map((text) => `      - '${text}'\n`).join('')}`;
    lab.write(
      `sigma/${i}.yml`,
      `title: rule ${i}\nlogsource:\n  product: web\ndetection:\n  selection:\n${selection}  condition: selection\n`,
    );
  }
}

async function replay(bench, lab) {
  const log = bench.jsonLog(bench.scaled(LINES));
  const check = { all: [{ field: 'logger', equals: `app.${AREAS[0]}` }, '"connection refused"'] };
  await lab.configure({ alerts: { a: { requiredRules: [{ check }] } }, source: { path: log.file } });
  const one = await timeReplay(lab);
  writeRules(lab, bench.seed);
  const sigma = { rules: [lab.path('sigma')], logsource: { product: 'web' } };
  const run = async (path, expected) => {
    await lab.configure({ source: { path, sigma } });
    return bench.median(() => timeReplay(lab, expected));
  };
  const start = await run(lab.write('empty.json', ''), 0);
  const { cpu, megabytes } = await run(log.file, one.notifications.length);
  return [start.cpu, perMillion(cpu - start.cpu, log.lines), cpu / one.cpu, megabytes];
}

export default {
  about: '`replay` with 3,000 Sigma rules and no cache, against the one of them that matches',
  columns: { 'start, CPU s': 2, 'then CPU s per million': 2, '× one rule': 2, 'peak MB': 0 },
  workloads: { replay },
};
