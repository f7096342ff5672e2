import type { Answer } from '../../../contracts/operations/answer.ts';
import type { Context, Handler } from '../../../graph/answers/context.ts';
import { annotationThreads } from '../../../graph/intent/threads.ts';

/** The same handler, whose answer also has the active annotations on what it is about. Without any, that costs one small read. */
export function annotated(handler: Handler): Handler {
  return async (context, input) => {
    const { call, repository, sight } = context;
    const threads = sight.level === 'code' ? await annotationThreads(call.store.records, repository.identity) : [];
    if (threads.length === 0) return handler(context, input);

    let refit: (extra: (body: object) => object) => Answer;
    const answer: Context['answer'] = (total, window, body, pager) => {
      const more = (extra: (body: object) => object) => (items: Parameters<typeof body>[0]) => {
        const plain = body(items);
        return { ...plain, ...extra(plain as object) };
      };
      refit = (extra) => context.answer(total, window, more(extra), pager);
      return context.answer(total, window, body, pager);
    };
    const plain = (await handler({ ...context, answer }, input)) as Answer;
    const extra = await (await import('./active-annotations.ts')).activeAnnotationsFor(context, threads, plain);
    return extra ? refit!(extra) : plain;
  };
}
