import type { Framework } from '../framework.ts';
import { NOTHING, UNKNOWN_VALUE, text } from '../values.ts';
import { calls } from './clients.ts';
import { VERBS, lastStep } from './routers.ts';

const CLIENT = String.raw`(?:reqwest(?:\.blocking)?\.Client(?:Builder)?|reqwest_middleware\.ClientWithMiddleware)`;
const MADE = String.raw`${CLIENT}(?:\.new|\.default|\.builder)?\(\)(?:(?:\.\w+\(\))*\.build\(\))?`;

export const reqwest: Framework = {
  calls: [
    {
      names: [...VERBS, 'request'],
      origin: new RegExp(String.raw`^(?:reqwest(?:\.blocking)?\.get|${MADE}\.(?:${VERBS.join('|')}|request))$`),
      find(call, callee) {
        const name = lastStep(callee);
        if (name !== 'request') return calls('reqwest', text([name]), NOTHING, call.argument(0));
        const method = call.argument(0);
        return calls(
          'reqwest',
          method.kind === 'outside' && /\.Method\.[A-Z]+$/.test(method.origin)
            ? text([lastStep(method)])
            : UNKNOWN_VALUE,
          NOTHING,
          call.argument(1),
        );
      },
    },
  ],
};
