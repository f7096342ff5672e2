import { shortName } from '../../../../contracts/operations/answer.ts';
import type { Check, Observation } from './check.ts';
import { standingsOf } from './hierarchy.ts';
import { isProduct, risksIn } from './inventory.ts';

const GUARDS_ACCESS =
  /auth|permi|access|password|token|signature|credential|csrf|jwt|session|login|certificate|webhook|otp/i;

export const CONSTANT_VALIDATOR: Check = {
  name: 'constant-validator',
  reads: 'syntax',
  concerns: isProduct,
  async run(inventory) {
    const risks = await risksIn(inventory, 'constant', 'product');
    const standings = await standingsOf(
      inventory.context.graph,
      risks.map(({ node }) => node!),
    );
    const found = risks.flatMap(({ path, line, value, node }): Observation[] => {
      const { id, name } = node!;
      const { isMethod, isBase, isNullObject, inherits } = standings.get(id)!;
      // A subclass that refuses everything has switched a feature off.
      if (isBase || isNullObject || (inherits && !value)) return [];
      // An object of options must often have one, even where any value will do.
      const isOption = name === 'validate' && !isMethod && shortName(id) !== name && !GUARDS_ACCESS.test(shortName(id));
      if (isOption) return [];
      const severity = !value || inherits ? 'medium' : GUARDS_ACCESS.test(name) ? 'critical' : 'high';
      return [{ path, line, symbol: id, severity, message: `${shortName(id)} returns ${value} whatever it is given.` }];
    });
    return { found };
  },
};
