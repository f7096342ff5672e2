import type { Requests } from '../../contracts/bus.ts';
import { type EmbeddingHead, isEmbeddable, unpackVector } from '../../contracts/embeddings.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { SemanticState } from '../../contracts/operations/query-codebase.ts';
import type { Context } from '../answers/context.ts';
import { compareText } from '../collections.ts';
import type { Lift } from './lifts.ts';
import { dotProduct, vectorsOf } from './vectors.ts';

/** The summarizer gives up on a model sooner, and can say why. */
const PATIENCE_MILLISECONDS = 6000;
const NEAREST = 100;

/** An answer may search many times, and waits only once for a model that fails. */
const failures = new WeakMap<Context['call'], string>();

export interface Meaning {
  lifts: Lift[];
  /** A file that awaits vectors counts as near in meaning as it is in words, or every edit would sink its file. */
  factorOf(path: string): number;
  state: SemanticState;
}

/** A model reads only the start of a long text, or refuses it. */
const LONGEST_EMBEDDED = 2000;

/** The passages that are nearest to a query. It never fails: `state` says what could not be done. */
export async function meaningOf(
  context: Context,
  head: EmbeddingHead,
  { query, weight, isWanted }: { query: string; weight: number; isWanted(path: string): boolean },
): Promise<Meaning | undefined> {
  const files = context.tree.where(isEmbeddable).length;
  const wordsAlone = (state: Partial<SemanticState>): Meaning => ({
    lifts: [],
    factorOf: () => 1,
    state: { files, embedded_files: 0, ...state },
  });
  const reply = failures.get(context.call) ?? (await vectorOfQuery(context, query, head).catch(messageOf));
  if (typeof reply === 'string') {
    failures.set(context.call, reply);
    return wordsAlone({ failure: reply });
  }
  const { model, vector } = reply;
  if (!model) return undefined;
  if (!vector) return wordsAlone({ model });

  const asked = unpackVector(vector);
  const byPath = await vectorsOf(context, head, model);
  const near: { id: string; nearness: number }[] = [];
  for (const [path, { vectors }] of byPath) {
    for (const { id, values, length } of isWanted(path) ? vectors : []) {
      if (values.length !== asked.length) {
        const sizes = `The model gives ${asked.length} dimensions, and the stored vectors have ${values.length}`;
        return wordsAlone({ model, failure: `${sizes}; \`codeatlas embed --redo\` replaces them.` });
      }
      near.push({ id, nearness: dotProduct(values, asked) / length });
    }
  }
  // The nearest of a few files may be far from the query.
  const earned = (weight * byPath.size) / (files || 1);
  return {
    lifts: liftsOf(near, earned),
    factorOf: (path) => (byPath.has(path) || !isEmbeddable(context.tree.file(path)!) ? 1 : 1 + earned),
    state: { model, files, embedded_files: byPath.size },
  };
}

/** Each model has its own range of cosines, so a passage counts by how far it stands out from the rest. */
function liftsOf(near: { id: string; nearness: number }[], weight: number): Lift[] {
  const ascending = Float64Array.from(near, ({ nearness }) => nearness).sort();
  const top = ascending.at(-1)!;
  const floor = ascending[Math.max(ascending.length - 1 - NEAREST, (ascending.length - 1) >> 1)]!;
  const best = new Map<string, number>();
  for (const { id, nearness } of near) if (nearness > (best.get(id) ?? floor)) best.set(id, nearness);
  return [...best]
    .sort((a, b) => compareText(a[0], b[0]))
    .map(([id, nearness]) => ({ id, source: 'semantic', score: (weight * (nearness - floor)) / (top - floor) }));
}

function vectorOfQuery(
  { call, repository }: Context,
  query: string,
  { models }: EmbeddingHead,
): Promise<Requests['summarizer.vector']['reply']> {
  return new Promise((resolve, reject) => {
    const late = new CodeatlasError('unavailable', `No vector came in ${PATIENCE_MILLISECONDS / 1000} seconds.`);
    const timer = setTimeout(reject, PATIENCE_MILLISECONDS, late);
    call.bus
      .request('summarizer.vector', {
        repository,
        query: query.slice(0, LONGEST_EMBEDDED),
        models: Object.keys(models),
      })
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
