import type { Context } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';

/** For another operation's handler, which then gives all that it finds. */
export function unpaged(context: Context): Context {
  return {
    ...context,
    pager: new Pager({ budget: Infinity }),
    answer: (total, items, body) => ({
      repository: context.header,
      ...body([...items]),
      page: { total, offset: 0, count: items.length },
    }),
  };
}
