import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MILLISECONDS = 90_000;
const LONGEST_PAUSE_MILLISECONDS = 500;

/** Tries `check` until it passes, ever more rarely: on a busy machine the tries take time from what they wait for. */
export async function eventually(check) {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  for (let pause = 20; ; pause = Math.min(pause * 1.25, LONGEST_PAUSE_MILLISECONDS)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}
