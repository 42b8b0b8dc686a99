import type { EventEmitter } from 'node:events';
import { setFlagsFromString } from 'node:v8';

/**
 * For an undici dispatcher that is about to connect. Its HTTP parser is WebAssembly, which V8 would optimise after a
 * few answers: that costs as much CPU as 400 calls, and saves nothing on answers this small. Modules that are compiled
 * later are optimised as usual.
 */
export function withUnoptimisedParser<T extends Pick<EventEmitter, 'once'>>(dispatcher: T): T {
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
  for (const event of ['connect', 'connectionError'])
    dispatcher.once(event, () => setFlagsFromString('--wasm-dynamic-tiering'));
  return dispatcher;
}
