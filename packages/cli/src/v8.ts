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

// Later versions of Node have a cheap optimising compiler, and neither of the flags that this guards.
const IS_NODE_20 = process.versions.v8.startsWith('11.3.');
/** How many bytes of code a function runs before V8 thinks of optimising it. */
const BUDGETS = { default: 66 << 10, tuned: 500_000, once: 2_000_000 };

if (IS_NODE_20) {
  COMMON.push(
    // V8 would spend 10 ms on any function that has run for a third of one.
    `--interrupt-budget=${BUDGETS.tuned}`,
    // When the process turns calm, V8 would mark the whole heap two or three times to give memory back. Once frees nearly all.
    '--memory-reducer-single-gc',
  );
}

const FLAGS = {
  service: [
    // By default, V8 marks a small heap several times a second under load.
    '--heap-growing-percent=200',
    // Optimising undici's HTTP parser, which is WebAssembly, takes 40 MB and 0.2 CPU seconds, and gains nothing on short answers.
    '--no-wasm-dynamic-tiering',
    '--no-wasm-tier-up',
  ],
  command: [
    // Little outlives a batch, and V8 would let garbage grow to several times so small a heap.
    '--heap-growing-percent=50',
    // The young generation reaches its full size in one step. Each step on the way would copy what has survived.
    ...(IS_NODE_20 ? ['--semi-space-growth-factor=16'] : []),
  ],
};

let isTuned = false;

/** Call it once all is loaded: a flag that is set any earlier voids the cached code of Node's own modules. */
export function tuneV8(work: keyof typeof FLAGS): void {
  channel(BEFORE_FLAGS).publish(work);
  isTuned = true;
  setFlagsFromString([...COMMON, ...FLAGS[work]].join(' '));
}

/**
 * Runs work that passes once over thousands of rules. V8 would optimise hundreds of functions just as they are done with,
 * which costs half as much again as the work. It must load no chunk: the flags are put back, so that cached code stays valid.
 */
export function runOnce<T>(work: () => T): T {
  if (!IS_NODE_20) return work();
  setFlagsFromString(`--interrupt-budget=${BUDGETS.once} --no-parallel-scavenge`);
  try {
    return work();
  } finally {
    setFlagsFromString(
      isTuned ? `--interrupt-budget=${BUDGETS.tuned}` : `--interrupt-budget=${BUDGETS.default} --parallel-scavenge`,
    );
  }
}
