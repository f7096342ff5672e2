// Stands in for the two parts of Vitest that the tests' helpers use.
import { setTimeout as sleep } from 'node:timers/promises';

const hooks = [];
// Nothing can be awaited here, which is enough to remove the folders.
process.on('exit', () => hooks.forEach((hook) => hook()));
process.once('SIGINT', () => tearDown().finally(() => process.exit(130)));

export function afterAll(hook) {
  hooks.unshift(hook);
}

/** Ends every process that the helpers started, and removes their folders. */
export async function tearDown() {
  for (const hook of hooks.splice(0)) await hook();
}

export const vi = {
  async waitFor(check, { timeout, interval }) {
    for (const deadline = Date.now() + timeout; ; await sleep(interval)) {
      try {
        return await check();
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  },
};
