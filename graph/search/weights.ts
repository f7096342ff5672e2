import { DEFAULT_WEIGHTS, type Weights, weightsSchema } from '../../contracts/ranking.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';

const SETTINGS_FILE = 'codeatlas.yaml';

/** Each weight comes from the environment, then the repository's file, then the user's config file. */
export async function weightsOf(context: Context): Promise<Weights> {
  const { weights, isFromEnvironment } = context.call.session.ranking ?? {};
  return { ...DEFAULT_WEIGHTS, ...weights, ...(await repositoryWeights(context)), ...(isFromEnvironment && weights) };
}

const repositoryWeights = remembered(async ({ graph, tree }: Context): Promise<Partial<Weights>> => {
  const text = tree.file(SETTINGS_FILE) && (await graph.sources([SETTINGS_FILE])).get(SETTINGS_FILE);
  if (!text?.includes('ranking')) return {};
  // Indexing has refused a file with a mistake in it, and has named the line.
  const document = (await import('yaml')).parseDocument(text);
  return weightsSchema().safeParse(document.toJS()?.ranking).data ?? {};
});
