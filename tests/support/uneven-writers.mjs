// The trials' load on the wall clock: one file with prompt hosts, a host that lags and a host that writes in bursts.
import { jsonLines, lines, until } from './lab.mjs';

export const UNEVEN = 'uneven';
const [LAGGING_HOST, BURSTY_HOST] = ['h5', 'h6'];
const DELAY_MILLIS = 5000;
/** The first write has lines this old, which teaches the source to wait before any line can be late. */
const FIRST_BURST_MILLIS = DELAY_MILLIS + 1000;

/** The source has default settings for time. */
export const unevenSource = (lab, alertData) => ({
  path: lab.path('logs/uneven.log'),
  logFormat: { logType: 'JSON' },
  alertData,
});

/** `rowAt(time)` makes a row, and `status()` gives the source's status. There is a row for each millisecond. */
export async function startUnevenWriters(lab, rowAt, status) {
  const isPast = async (time) => Date.parse((await status())?.clock) > time;
  // A lag is learned only after the source has been read to its end.
  await until('the uneven source to be on the wall clock', () => isPast(Date.now() - 10_000));
  const start = Date.now() - FIRST_BURST_MILLIS;
  let [made, held] = [0, []];
  const dueAt = ({ host, timestamp }) => {
    if (host === LAGGING_HOST) return timestamp + DELAY_MILLIS;
    return host === BURSTY_HOST ? Math.ceil(timestamp / DELAY_MILLIS) * DELAY_MILLIS : timestamp;
  };
  const write = (dueBy) => {
    const rows = Array.from({ length: Math.max(0, Date.now() - start - made) }, () => rowAt(start + made++));
    lab.append('sorted.log', lines(rows));
    held.push(...rows);
    lab.append('logs/uneven.log', lines(held.filter((row) => dueAt(row) <= dueBy)));
    held = held.filter((row) => dueAt(row) > dueBy);
  };
  write(Infinity);
  await until('the first burst', async () => (await status())?.read >= made);
  let timer = setInterval(() => write(Date.now()), 50);

  const stop = () => {
    if (timer) write(Infinity);
    timer = clearInterval(timer);
  };
  /** After `stop`. The live source goes on to judge the silence after the last line, which `isCompared` leaves out. */
  const outcome = async (env) => {
    const end = start + made - 1;
    await until('the last uneven windows', () => isPast(end));
    const replay = await lab.run(['replay', '--json', '--source', UNEVEN, 'sorted.log'], { env });
    if (replay.code !== 0) throw new Error(`the replay failed: ${replay.err}`);
    const isCompared = ({ dataSource, timestamp }) => dataSource !== UNEVEN || Date.parse(timestamp) < end;
    return {
      written: made,
      read: (await status()).read,
      replayed: jsonLines(replay.out).filter(isCompared),
      isCompared,
    };
  };
  return { stop, outcome };
}
