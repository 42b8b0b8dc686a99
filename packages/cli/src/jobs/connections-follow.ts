import { existsSync, writeFileSync } from 'node:fs';
import { UserError } from '@logbuddy/base';
import { ConnectionWindows, type Window, type WindowSettings } from '@logbuddy/jobs/connections/windows';
import { Reading } from '../read/reading.ts';
import { counted, print, tell } from '../terminal/output.ts';
import { tellTotals, writing } from './common.ts';

type Options = WindowSettings & { json: boolean };

function describe(window: Window, { targetHost, sourceHost, json }: Options): string[] {
  const { connections, topConnections, ...shown } = window;
  if (json) return [JSON.stringify(shown)];
  const { from, to, connectedToTarget, connectedFromSource, topSource } = shown;
  const title = `${from} to ${to}`.replaceAll('.000', '');
  if (topSource === null) return [`${title}  no connections`];
  const list = (label: string, hosts: string[]) => `  ${label} (${hosts.length}): ${hosts.join(' ') || '-'}`;
  return [
    `${title}  ${counted(connections, 'connection')}`,
    ...(targetHost ? [list(`connected to ${targetHost}`, connectedToTarget)] : []),
    ...(sourceHost ? [list(`${sourceHost} connected to`, connectedFromSource)] : []),
    `  most connections (${topConnections}): ${topSource}`,
  ];
}

export async function follow(options: Options, [file = '']: string[]): Promise<void> {
  const { fromStart, exitAtEnd } = options;
  if (exitAtEnd && !fromStart) throw new UserError('--exitAtEnd=true would read nothing without --fromStart=true');
  if (!exitAtEnd && file !== '-' && !existsSync(file)) writing(file, 2, () => writeFileSync(file, '', { flag: 'a' }));
  const windows = new ConnectionWindows(options);
  const reading = new Reading(windows.job, !exitAtEnd, { latest: !fromStart, dense: true, encodingFlag: true });
  let total = 0;
  const show = (ended: Window[]) => {
    total += ended.length;
    return print(ended.flatMap((window) => describe(window, options)));
  };
  let begun = exitAtEnd;
  for await (const epoch of reading.epochs([file])) {
    if (!begun) tell(`following ${file}`);
    begun = true;
    await show(windows.take(epoch));
  }
  await show(windows.finish());
  tellTotals(reading, [counted(total, 'window')]);
  const dropped = windows.droppedHosts;
  if (dropped > 0) tell(`${counted(dropped, 'host')} went uncounted, in windows with over ten million`);
}
