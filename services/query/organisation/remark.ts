import { CodeatlasError } from '../../../contracts/errors.ts';
import { type GraphNode, packageId } from '../../../contracts/graph.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { distinct } from '../../../graph/collections.ts';

/** One line, when other repositories use the target. An answer about one repository never waits for the others' edits. */
export async function remarkOnConsumers(context: Context, target: GraphNode): Promise<string[]> {
  if (context.call.session.platform) {
    return (await packagesPublished(context)).length > 0 ? ['For uses in other repositories, see find_consumers.'] : [];
  }
  const known = await context.call.store.repositories();
  try {
    if (!(await isImportedElsewhere(context, known))) return [];
    const { consumersOfSymbols } = await import('../../../graph/organisation/exports.ts');
    const { consumers } = await consumersOfSymbols(context, [target], { asIndexed: true });
    const others = consumers.filter(({ repository }) => repository !== context.repository.name);
    const certain = others.filter(({ evidence }) => evidence !== 'heuristic');
    const names = distinct((certain.length > 0 ? certain : others).map(({ repository }) => repository));
    if (names.length === 0) return [];
    const where = `${counted(names.length, 'other repository', 'other repositories')} (${oneLine(names.join(', '), 80)})`;
    return [`${certain.length > 0 ? 'Also used' : 'Perhaps also used'} in ${where}; find_consumers lists the lines.`];
  } catch (error) {
    // An answer about one repository can do without ingest, and without the others' graphs.
    if (!(error instanceof CodeatlasError)) throw error;
    return [`Could not tell whether other repositories use it: ${error.message}`];
  }
}

/** The cheapest questions come first, since most repositories have no importers. */
async function isImportedElsewhere(context: Context, known: readonly Repository[]): Promise<boolean> {
  const others = known.filter(({ identity }) => identity !== context.repository.identity);
  if (others.length === 0) return false;
  const targets = (await packagesPublished(context)).map(packageId);
  const importers = targets.length > 0 ? await context.call.store.repositoriesWith({ targets }) : [];
  return others.some(({ id }) => importers.includes(id));
}

async function packagesPublished(context: Context): Promise<string[]> {
  const { ledgerOf, packagesOf } = await import('../../../graph/organisation/publishers.ts');
  return packagesOf(await ledgerOf(context));
}
