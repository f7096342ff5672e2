import pLimit from 'p-limit';
import { type FileVectorsRecord, fileVectorsId, type PackedVector, packVector } from '../../../contracts/embeddings.ts';
import { groupBy } from '../../../graph/collections.ts';
import type { Run, Task } from '../jobs/task.ts';
import type { Summarizer } from '../summarizer.ts';
import { embedderFor } from './embedder.ts';
import { chunksOf, type FilePlan, plansOf, stepsOf } from './plan.ts';
import { modelOf } from './settings.ts';

const KEPT_VERSIONS = 3;

export const EMBEDDINGS: Task = {
  isEnabled: ({ embeddingProvider }) => embeddingProvider !== undefined,
  async run(summarizer, run) {
    const { repository, job } = run;
    const { records } = summarizer.store;
    await embedderFor(summarizer, repository);
    const model = modelOf(summarizer.settings)!.id;
    // A job that is run again has the same time, so what it has redone stays done.
    const head = await records.update('embedding_head', repository.identity, (held = { revision: 0, models: {} }) => {
      if (held.models[model] && !job.options.redo) return held;
      return { ...held, models: { ...held.models, [model]: { since: job.createdAt } } };
    });
    const { since } = head.models[model]!;
    const announce = (): Promise<unknown> =>
      records.update('embedding_head', repository.identity, (held = head) => ({
        ...held,
        revision: held.revision + 1,
      }));

    const steps = await summarizer.read(repository, (context) => stepsOf(context, head, model));
    const progress = (job.progress = { done: 0, total: steps.flat().length });
    for (const paths of steps) {
      run.stopping.throwIfAborted();
      const plans = await summarizer.read(repository, (context) => plansOf(context, paths, model, since));
      await embedFiles(summarizer, run, plans, { model, since }).finally(announce);
      progress.done += paths.length;
    }
  },
};

/** Each batch is stored as it comes, and those under way are awaited even when another has failed. */
async function embedFiles(
  summarizer: Summarizer,
  run: Run,
  plans: readonly FilePlan[],
  { model, since }: { model: string; since: string },
): Promise<void> {
  // A repository may opt out while its job runs.
  const embedder = await embedderFor(summarizer, run.repository);
  const save = (plan: FilePlan, vectors: Record<string, PackedVector>): Promise<unknown> =>
    summarizer.store.records.update('file_vectors', fileVectorsId(run.repository, model, plan.path), (held) =>
      withVectors(held?.since === since ? held : { since, vectors: {}, versions: [] }, plan, vectors),
    );
  for (const plan of plans) if (plan.missing.length === 0) await save(plan, {});

  const wanted = plans.flatMap((plan) => plan.missing.map((passage) => ({ plan, ...passage })));
  const failures: unknown[] = [];
  await pLimit(embedder.concurrency).map(chunksOf(wanted, embedder.batchSize), async (batch) => {
    if (failures.length > 0) return;
    try {
      run.stopping.throwIfAborted();
      const vectors = await embedder.embed(
        batch.map(({ text }) => text),
        run,
      );
      const made = batch.map(({ plan, hash }, index) => ({ plan, entry: [hash, packVector(vectors[index]!)] }));
      for (const ofFile of groupBy(made, ({ plan }) => plan).values()) {
        await save(ofFile[0]!.plan, Object.fromEntries(ofFile.map(({ entry }) => entry)));
      }
    } catch (error) {
      failures.push(error);
    }
  });
  if (failures.length > 0) throw failures[0];
}

/** A version counts once all its passages have vectors. Then those that no kept version needs are dropped. */
function withVectors(record: FileVectorsRecord, plan: FilePlan, made: Record<string, PackedVector>): FileVectorsRecord {
  const vectors = { ...record.vectors, ...made };
  if (!plan.passages.every(({ hash }) => vectors[hash])) return { ...record, vectors };
  const passages = plan.passages.map(({ symbol, hash }): [string, string] => [symbol, hash]);
  const earlier = record.versions.filter(({ hash }) => hash !== plan.hash);
  const versions = [{ hash: plan.hash, passages }, ...earlier].slice(0, KEPT_VERSIONS);
  const needed = versions.flatMap((version) => version.passages).map(([, hash]) => [hash, vectors[hash]!]);
  return { ...record, versions, vectors: Object.fromEntries(needed) };
}
