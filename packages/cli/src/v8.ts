import { channel } from 'node:diagnostics_channel';
import { setFlagsFromString } from 'node:v8';

/** The diagnostics channel on which the launcher hears that V8's flags are about to change. */
export const BEFORE_FLAGS = 'logbuddy:before-v8-flags';

const COMMON = [
  // Waking helper threads costs more than these short collections do.
  '--no-parallel-scavenge',
  // Matches wait for the watermark, so V8 would take them for long-lived, and make all later ones in the old generation.
  '--no-allocation-site-pretenuring',
];

// Later versions of Node have neither of these flags.
if (process.versions.v8.startsWith('11.3.')) {
  COMMON.push(
    // Node 20 has no cheap optimising compiler, and would spend 10 ms on any function that has run for a third of one.
    '--interrupt-budget=500000',
    // When the process turns calm, V8 would mark the whole heap two or three times to give memory back. Once frees nearly all.
    '--memory-reducer-single-gc',
  );
}

const FLAGS = {
  service: [
    // Deep inlining of library code costs more than it saves.
    '--max-inlined-bytecode-size-cumulative=300',
    // By default, V8 marks a small heap several times a second under load.
    '--heap-growing-percent=200',
    // Optimising undici's HTTP parser, which is WebAssembly, takes 40 MB and 0.2 CPU seconds, and gains nothing on short answers.
    '--no-wasm-dynamic-tiering',
    '--no-wasm-tier-up',
  ],
  // Little outlives a batch, and V8 would let garbage grow to several times so small a heap.
  command: ['--heap-growing-percent=50'],
};

/** Call it once all is loaded: a flag that is set any earlier voids the cached code of Node's own modules. */
export function tuneV8(work: keyof typeof FLAGS): void {
  channel(BEFORE_FLAGS).publish(work);
  setFlagsFromString([...COMMON, ...FLAGS[work]].join(' '));
}
