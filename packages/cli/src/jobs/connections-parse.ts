import { UserError } from '@logbuddy/base';
import { type ConnectionQuery, connectionSearch, readTime } from '@logbuddy/jobs/connections';
import { Reading } from '../read/reading.ts';
import { epochsOnThreads } from '../read/threads.ts';
import { counted, print } from '../terminal/output.ts';
import { tellTotals } from './common.ts';

type Options = Omit<ConnectionQuery, 'init' | 'end'> &
  Partial<Record<`${'init' | 'end'}${'DateTime' | 'Timestamp'}`, string>> & {
    presearchTimestamp: boolean;
    splits: number;
  };

function timeOf(text: string, isDate: boolean, side: 'init' | 'end'): number {
  // A number this large means "no end". Read as microseconds or nanoseconds, a row of nines would be a date in 2001.
  if (/^[1-9]\d{14,}$/.test(text)) return side === 'end' ? Infinity : Number.NaN;
  // A year alone would be read as seconds, and a date with no year as one in 1970.
  if (!/^\d{4}-\d\d-\d\d|^\d{5}/.test(text) && (isDate || !/^\d+$/.test(text))) return Number.NaN;
  // Java leaves out seconds that are zero.
  return readTime(text.replace(/(?<=T\d\d:\d\d)(?!:)/, ':00'));
}

function bound(options: Options, side: 'init' | 'end'): number {
  const text = options[`${side}DateTime`] ?? options[`${side}Timestamp`];
  if (text === undefined)
    throw new UserError(
      `give the period's ${side === 'init' ? 'start' : side}: --${side}DateTime or --${side}Timestamp`,
    );
  const isDate = options[`${side}DateTime`] !== undefined;
  const time = timeOf(text, isDate, side);
  if (!Number.isNaN(time)) return time;
  const form = isDate
    ? 'DateTime takes a time such as 2019-01-01T00:00:00Z'
    : 'Timestamp takes epoch seconds or milliseconds';
  throw new UserError(`--${side}${form}, and not "${text}"`);
}

export async function parse(options: Options, [file]: string[]): Promise<void> {
  const [init, end] = [bound(options, 'init'), bound(options, 'end')];
  if (init > end) throw new UserError('the period ends before it starts');
  const search = connectionSearch({ ...options, init, end });
  const narrow = options.presearchTimestamp ? search.narrow : undefined;
  const reading = new Reading(search.job, false, { narrow, encodingFlag: true });
  // In UTF-16, the start of a line cannot be found from the middle of a file.
  const canSplit = options.splits > 1 && !options.encoding?.startsWith('utf-16');
  const epochs = canSplit
    ? epochsOnThreads(reading, file!, search.job, narrow, options.splits)
    : reading.epochs([file!]);
  let total = 0;
  for await (const { entries } of epochs) {
    const lines = search.results(entries);
    total += lines.length;
    await print(lines);
  }
  tellTotals(reading, [`${counted(total, options.uniqueHosts ? 'host' : 'connection')} found`]);
}
