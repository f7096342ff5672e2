import { exportPathOf } from '../../../../contracts/exports.ts';
import { type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import type { Consumer } from '../../../../contracts/operations/organisation/find-consumers.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { demandIn, resolutionsOf } from '../../../../graph/organisation/exports.ts';
import type { Organisation } from '../../../../graph/organisation/members.ts';
import { ledgerOf, packagesOf } from '../../../../graph/organisation/publishers.ts';

/** What is asked of the repository's packages under the target's name, without being known to reach the target. */
export async function strayUses(
  context: Context,
  organisation: Organisation,
  target: GraphNode,
): Promise<{
  /** They lead nowhere that is known, so they may still mean it. */
  guesses: Omit<Consumer, 'uses'>[];
  /** The places, as `repo path:line`, at which the name is known to mean something else. */
  settled: Set<string>;
  /** Modules that are imported, and whose source could not be told. */
  lostModules: string[];
}> {
  const demand = await demandIn(context.call, organisation, packagesOf(await ledgerOf(context)));
  const members = new Set(organisation.members.map(({ repository }) => repository.name));
  const guesses: Omit<Consumer, 'uses'>[] = [];
  const [settled, lostModules] = [new Set<string>(), new Set<string>()];
  for (const { name, resolution } of await resolutionsOf(context, [...demand.byName.keys()])) {
    const isNamesake = name.endsWith(target.name) && exportPathOf(name).steps.at(-1) === target.name;
    if (resolution.entry !== undefined && !isNamesake) continue;
    const arrivals = demand.byName.get(name)!.filter(({ repository }) => members.has(repository));
    // A module that is only imported gives nothing to its importer.
    if (arrivals.length > 0 && resolution.entry === undefined && !name.endsWith('#'))
      lostModules.add(exportPathOf(name).module);
    if (!isNamesake) continue;
    const isKnown = resolution.symbols.length + resolution.onward.length > 0;
    for (const { repository, uses } of arrivals) {
      for (const { from, line, kind } of uses) {
        const path = pathOfId(from);
        const reason = `${name} could not be followed`;
        if (isKnown) settled.add(`${repository} ${path}:${line}`);
        // A subclass's own members are all offered as overrides, and most are none.
        else if (kind !== 'override')
          guesses.push({ repository, from, path, line, kind, evidence: 'heuristic', reason });
      }
    }
  }
  return { guesses, settled, lostModules: [...lostModules].sort() };
}
