import { channel } from 'node:diagnostics_channel';
import { setFlagsFromString } from 'node:v8';

/** The diagnostics channel on which the launcher hears that V8's flags are about to change. */
export const BEFORE_FLAGS = 'logbuddy:before-v8-flags';

/** Waking helper threads costs more than these short collections do. */
const COMMON = ['--no-parallel-scavenge'];

// Node 20 spends 10 ms on optimising any function that has run for a third of one. Later ones have a cheaper compiler
// for those, and no such flag.
if (process.versions.v8.startsWith('11.3.')) COMMON.push('--interrupt-budget=500000');

const FLAGS = {
  // Deep inlining of library code costs more than it saves. Left to itself, V8 marks a small heap several times a
  // second under load. It would also optimise undici's WebAssembly parser after a few answers, at the cost of 9 MB and
  // 0.14 CPU seconds. With the larger budget, only WebAssembly that really is busy gets optimised.
  service: [
    '--max-inlined-bytecode-size-cumulative=300',
    '--heap-growing-percent=200',
    '--wasm-tiering-budget=1000000000',
  ],
  // Little outlives a batch, and V8 would let garbage grow to several times so small a heap.
  command: ['--heap-growing-percent=50'],
};

/** Call it once all is loaded: a flag that is set any earlier voids the cached code of Node's own modules. */
export function tuneV8(work: keyof typeof FLAGS): void {
  channel(BEFORE_FLAGS).publish(work);
  setFlagsFromString([...COMMON, ...FLAGS[work]].join(' '));
}
