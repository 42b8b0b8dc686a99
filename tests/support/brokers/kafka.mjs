// librdkafka's mock cluster, which kcat can host, with kcat as the producer. The mock keeps about 5 MB of each of a
// topic's four partitions, and makes a topic when it is first named.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from '../lab.mjs';

const SEPARATOR = '\x1e';

/** Runs kcat to its end, and returns what it printed. */
export async function kcat(args, input = '') {
  const child = spawn('kcat', args.map(String));
  child.stdin.on('error', () => {}).end(input);
  const [out, err, [code]] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'close')]);
  if (code !== 0) throw new Error(`kcat exited with ${code}: ${err.join('')}`);
  return Buffer.concat(out).toString();
}

/** With `keyed`, each message is `key=value`. An empty value is a tombstone. */
export function produce(servers, topic, messages, { partition = -1, codec = 'none', keyed, settings = {} } = {}) {
  const flags = Object.entries({ 'compression.codec': codec, ...settings }).flatMap((pair) => ['-X', pair.join('=')]);
  const args = [
    '-P',
    '-b',
    servers,
    '-t',
    topic,
    '-p',
    partition,
    '-Z',
    '-D',
    SEPARATOR,
    ...(keyed ? ['-K', '='] : []),
  ];
  return kcat([...args, ...flags], messages.map((message) => message + SEPARATOR).join(''));
}

export async function startKafka(brokers = 1) {
  const child = spawn('kcat', ['-P', '-b', '127.0.0.1:1', '-t', 'host', '-X', `test.mock.num.brokers=${brokers}`]);
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  const servers = await until('the mock cluster', () => /replaced with (\S+)\s/.exec(said)?.[1]);
  return { servers, produce: (...args) => produce(servers, ...args), close: () => child.kill('SIGKILL') };
}
