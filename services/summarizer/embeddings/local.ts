import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import type { Embedder } from './embedder.ts';
import type { EmbeddingSettings } from './settings.ts';

/** It weighs hundreds of megabytes, so only those who want a local model install it. */
const RUNTIME = '@huggingface/transformers';

type Extractor = (text: string, options: object) => Promise<{ data: Float32Array }>;
interface Runtime {
  pipeline(task: 'feature-extraction', model: string, options: object): Promise<Extractor>;
}

/** Runs an ONNX model from the Hugging Face hub, or from a folder, in this process. */
export function localEmbedder(settings: EmbeddingSettings, model: string): Embedder {
  const { pipeline } = loadRuntime(settings.embeddingRuntime);
  const load = (mayDownload: boolean): Promise<Extractor> =>
    pipeline('feature-extraction', model, {
      dtype: 'q8',
      cache_dir: settings.embeddingCache,
      local_files_only: !mayDownload,
      session_options: { intraOpNumThreads: settings.embeddingThreads, interOpNumThreads: 1 },
    }).catch((error: unknown) => {
      loading = undefined;
      throw new CodeatlasError('unavailable', `The model ${model} cannot be loaded: ${oneLine(messageOf(error), 300)}`);
    });
  let loading: Promise<Extractor> | undefined;
  let isFetching = false;

  return {
    batchSize: 16,
    concurrency: 1,
    async embed(texts, run) {
      // A search never waits for a download.
      if (!run && isFetching) throw new CodeatlasError('unavailable', `The model ${model} is still being fetched.`);
      if (!loading) isFetching = run !== undefined;
      const extract = await (loading ??= load(isFetching).finally(() => (isFetching = false)));
      const vectors: number[][] = [];
      // Padding makes a batch no faster, and in a quantized model it makes each vector depend on the others.
      for (const text of texts) {
        vectors.push([...(await extract(text, { pooling: 'mean' })).data]);
        await yieldToOthers();
      }
      if (run) run.job.spent.calls += texts.length;
      return vectors;
    },
  };
}

/** It is looked for beside Codeatlas or in the folder that the user named, and never in a repository. */
function loadRuntime(folder: string | undefined): Runtime {
  try {
    return createRequire(folder ? join(folder, 'package.json') : import.meta.url)(RUNTIME) as Runtime;
  } catch (error) {
    const cause = messageOf(error).split('\n', 1)[0];
    const advice = `Run \`npm install --prefix FOLDER ${RUNTIME}\`, then \`codeatlas config set embedding_runtime FOLDER\``;
    throw new CodeatlasError('invalid_input', `A local model needs a library that did not load (${cause}). ${advice}.`);
  }
}
