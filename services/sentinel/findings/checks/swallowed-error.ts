import type { Check, Observation } from './check.ts';
import { isProduct, risksIn } from './inventory.ts';

export const SWALLOWED_ERROR: Check = {
  name: 'swallowed-error',
  reads: 'syntax',
  concerns: isProduct,
  async run(inventory) {
    const found = (await risksIn(inventory, 'swallowed', 'product')).map(
      ({ path, line, node, attempt, loses }): Observation => ({
        path,
        line,
        symbol: node?.id,
        key: attempt.replace(/\s+/g, ''),
        severity: loses ? 'high' : 'medium',
        message: `Every error of ${loses ? `${loses}()` : `\`${attempt}\``} is dropped, with no log and no comment that says why.`,
      }),
    );
    return { found };
  },
};
