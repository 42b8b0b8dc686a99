import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Config } from '@logbuddy/config';

const MANY_RULES = 1000;
let collect: (() => void) | undefined;

/**
 * A reload of thousands of imported rules leaves about 90 MB of garbage, and V8 would let that of several reloads pile up.
 * For such a config, this collects what the last one left. Call it before the next is loaded.
 */
export function collectBeforeReload({ sources }: Config): void {
  if ([...sources.values()].reduce((sum, { imported }) => sum + (imported?.count ?? 0), 0) < MANY_RULES) return;
  setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as () => void;
  collect();
}
