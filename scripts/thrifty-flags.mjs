/**
 * V8 settings for the checks, which keep every core busy. V8 optimises and collects on other threads as if those cost
 * nothing, and most code here does not run for long enough to repay that.
 */
export const THRIFTY_FLAGS = [
  '--single-threaded-gc',
  '--max-inlined-bytecode-size=60',
  '--max-inlined-bytecode-size-cumulative=100',
  // Later versions refuse this one.
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=1000000'] : []),
];
