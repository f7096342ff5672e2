import type { Framework } from '../framework.ts';
import { NOTHING, either, optionsOf, text, type Value } from '../values.ts';
import { calls } from './clients.ts';
import { lastStep } from './routers.ts';

/** A request counts where it is made, since that is where its method and URL are written. */
export const goClients: Framework = {
  calls: [
    {
      names: ['Get', 'Head', 'Post', 'PostForm'],
      origin: /^net\/http(?:\.DefaultClient|\.Client\(\))?\.(?:Get|Head|Post|PostForm)$/,
      find: (call, callee) =>
        calls('net/http', text([lastStep(callee).replace('Form', '')]), NOTHING, call.argument(0)),
    },
    {
      names: ['NewRequest', 'NewRequestWithContext'],
      origin: /^net\/http(?:\/httptest)?\.NewRequest(?:WithContext)?$/,
      find(call, { origin }) {
        const first = origin.endsWith('Context') ? 1 : 0;
        return calls('net/http', goMethod(call.argument(first)), NOTHING, call.argument(first + 1));
      },
    },
  ],
};

/** `http.MethodPost` as the text that it is. */
export function goMethod(value: Value): Value {
  return either(
    optionsOf(value).map((each) => {
      const name = each.kind === 'outside' && /^net\/http\.Method(\w+)$/.exec(each.origin)?.[1];
      return name ? text([name]) : each;
    }),
  );
}
