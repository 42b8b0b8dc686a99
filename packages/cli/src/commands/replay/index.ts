import { UserError } from '@logbuddy/base';
import { compileSource } from '@logbuddy/config';
import { Replay } from '@logbuddy/engine';
import type { Notification } from '@logbuddy/protocol';
import { chooseSource, configOf, type GlobalOptions } from '../../config.ts';
import { Reading } from '../../read/reading.ts';
import { maskingOf } from '../../terminal/masking.ts';
import { describe, describeDrops } from '../../terminal/notifications.ts';
import { counted, print, tell } from '../../terminal/output.ts';

export interface ReplayOptions extends GlobalOptions {
  source?: string;
  json?: boolean;
  until?: number;
  follow?: boolean;
  against?: string;
  maxNew?: number;
}

export async function replay(options: ReplayOptions, files: string[]): Promise<void> {
  const { against } = options;
  if (against !== undefined) return (await import('./against.ts')).against({ ...options, against }, files);
  if (options.maxNew !== undefined) throw new UserError('--max-new goes with --against');
  const config = await configOf(options);
  const source = chooseSource(config, options.source);
  const masking = maskingOf(config, source);
  const { spec, job } = compileSource(source, config.rules);
  const engine = new Replay(spec, { finite: !options.follow, idleMillis: job.idleMillis });
  const reading = new Reading(job, options.follow, { mask: masking.text });
  let total = 0;
  const show = (notifications: Notification[]) => {
    total += notifications.length;
    return print(
      notifications.map(masking.notification).flatMap((one) => (options.json ? JSON.stringify(one) : describe(one))),
    );
  };
  for await (const epoch of reading.epochs(files)) await show(engine.judge(epoch));
  const { late, clock = -Infinity } = engine.stats();
  await show(engine.finish(options.until));
  reading.finish(counted(total, 'notification'), ...(late > 0 ? [`${late} late`] : []));
  for (const line of describeDrops(engine)) tell(line);
  if (clock > (options.until ?? Infinity)) {
    tell('the logs go on past --until, which runs the clock on after them and does not cut them short');
  }
}
