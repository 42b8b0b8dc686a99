import { randomInt, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, pause, UserError } from '@logbuddy/base';
import { stopSignal } from '../terminal/signals.ts';

const TICK_MILLIS = 200;
/** The ticks from one burst of errors to the next: 30 seconds. */
const CYCLE = 150;
const ROTATE_BYTES = 10 << 20;
const PATHS = ['/', '/search', '/cart', '/checkout', '/orders'];

function entryAt(tick: number): object {
  const phase = tick % CYCLE;
  const path = PATHS[randomInt(PATHS.length)];
  if (phase >= 5 && phase < 8) {
    return {
      level: 'ERROR',
      source: 'web-2',
      message: 'POST /checkout failed: connection refused',
      status: 502,
      durationMs: 3,
    };
  }
  const durationMs = phase >= 50 && phase < 55 ? randomInt(2100, 6000) : randomInt(5, 200);
  return { level: 'INFO', source: `web-${randomInt(1, 4)}`, message: `GET ${path}`, status: 200, durationMs };
}

export async function writeSampleLog(file: string, stopping: AbortSignal): Promise<void> {
  try {
    mkdirSync(dirname(file), { recursive: true });
    for (let tick = 0; !stopping.aborted; tick++) {
      const entry = { timestamp: new Date().toISOString(), ...entryAt(tick), requestId: randomUUID().slice(0, 8) };
      appendFileSync(file, `${JSON.stringify(entry)}\n`);
      if (statSync(file).size > ROTATE_BYTES) renameSync(file, `${file}.1`);
      await pause(TICK_MILLIS, stopping);
    }
  } catch (error) {
    throw new UserError(`cannot write the sample log: ${messageOf(error)}`, 1);
  }
}

export function sampleLog(_options: unknown, [file]: string[]): Promise<void> {
  return writeSampleLog(file!, stopSignal());
}
