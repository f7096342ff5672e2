import { DEFAULT_WEIGHTS, type Weights } from '../../contracts/ranking.ts';
import type { Context } from '../answers/context.ts';
import { settingsOf } from '../repository-settings.ts';

/** Each weight comes from the environment, then the repository's file, then the user's config file. */
export async function weightsOf(context: Context): Promise<Weights> {
  const { weights, isFromEnvironment } = context.call.session.ranking ?? {};
  const { ranking } = (await settingsOf(context)).settings;
  return { ...DEFAULT_WEIGHTS, ...weights, ...ranking, ...(isFromEnvironment && weights) };
}
