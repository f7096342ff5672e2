import { setImmediate } from 'node:timers/promises';
import { createContext, Script } from 'node:vm';

const TURN_MILLISECONDS = 100;
const SCRIPT = new Script('turn()');
const sandbox = createContext({});

/**
 * Works through the items in short turns, between which other calls are answered. It gives up on an item that takes
 * too long, and returns it. Only a script's timeout can stop code that never yields.
 */
export async function firstTooSlow<Item>(
  items: readonly Item[],
  milliseconds: number,
  work: (item: Item) => void,
): Promise<Item | undefined> {
  let next = 0;
  const turn = (): void => {
    const end = performance.now() + TURN_MILLISECONDS;
    for (; next < items.length && performance.now() < end; next++) work(items[next]!);
  };
  while (next < items.length) {
    try {
      sandbox.turn = turn;
      SCRIPT.runInContext(sandbox, { timeout: milliseconds });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      if (next < items.length) return items[next];
    } finally {
      sandbox.turn = undefined;
    }
    await setImmediate();
  }
  return undefined;
}
