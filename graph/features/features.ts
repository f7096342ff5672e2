import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { assemble } from './assemble.ts';
import type { Grouping } from './model.ts';
import { revisionOf, visibleGroups } from './saved.ts';

const latestOf = remembered(async (): Promise<{ revision?: string; grouping?: Promise<Grouping> }> => ({}));

/** Systems, components and features. It is worked out again only when the graph or the saved groups change. */
export async function featuresOf(context: Context): Promise<Grouping> {
  const record = await context.call.store.records.get('grouping', context.repository.identity);
  const saved = visibleGroups(record, context.sight);
  const revision = revisionOf(saved);
  const latest = await latestOf(context);
  if (!latest.grouping || latest.revision !== revision) {
    latest.revision = revision;
    latest.grouping = assemble(context, saved, revision);
    latest.grouping.catch(() => delete latest.grouping);
  }
  return latest.grouping;
}
