/**
 * V8 settings for a burst of work that lasts seconds. With its defaults, the optimiser spends as long on inlining large
 * functions as the work itself takes, and on few cores that time comes out of the work's own.
 */
export const BURST_FLAGS = ['--max-inlined-bytecode-size=60', '--max-inlined-bytecode-size-cumulative=100'];
