import { pathOfId } from '../../../../contracts/graph.ts';
import { shortName } from '../../../../contracts/operations/answer.ts';
import { groupBy } from '../../../../graph/collections.ts';
import type { Check, Observation } from './check.ts';
import { standingsOf } from './hierarchy.ts';
import { isProduct, risksIn } from './inventory.ts';

/** It says so by its name, or is one nameless case of a dispatch by type. */
const MEANT_TO_REFUSE = /^_$|^_*(?:abstract|not_?implemented|unimplemented|todo)/i;

export const STUB: Check = {
  name: 'stub',
  reads: 'syntax',
  concerns: isProduct,
  async run(inventory) {
    const { graph } = inventory.context;
    const marked = (await risksIn(inventory, 'stub', 'product')).filter(({ path }) => !path.endsWith('.pyi'));
    // A getter and its setter are one symbol.
    const risks = [...groupBy(marked, ({ node }) => node).values()].map(([first]) => first!);
    const nodes = risks.map(({ node }) => node!);
    const [standings, calls] = await Promise.all([
      standingsOf(graph, nodes),
      graph.edgesTo(
        nodes.map(({ id }) => id),
        ['CALLS'],
      ),
    ]);
    const called = new Set(
      calls.filter(({ from }) => inventory.roleOf(pathOfId(from)) === 'product').map(({ to }) => to),
    );
    const byOwner = groupBy(nodes, ({ parent }) => parent);
    const found = risks.flatMap(({ path, line, form, node }): Observation[] => {
      const { id, role, name } = node!;
      const { isMethod, isBase, isNullObject, inherits } = standings.get(id)!;
      if (isBase || isNullObject || MEANT_TO_REFUSE.test(name)) return [];
      const place = { path, line, symbol: id };
      const isReached = called.has(id) || role === 'route';
      const reach = isReached ? ', and the product reaches it' : '';
      if (form === 'unfinished')
        return [
          {
            ...place,
            severity: isReached || !inherits ? 'high' : 'medium',
            message: `${shortName(id)} is marked as unfinished${reach}.`,
          },
        ];
      // A class without a base, and with several of these, is an interface written as a class.
      if (isMethod && !inherits && byOwner.get(node!.parent)!.length > 1) return [];
      // A method may be for a subclass elsewhere to write, or be a part of its interface that the class declines.
      const severity = isMethod ? (isReached ? 'medium' : 'low') : isReached ? 'high' : 'medium';
      return [{ ...place, severity, message: `${shortName(id)} only throws "not implemented"${reach}.` }];
    });
    return { found };
  },
};
