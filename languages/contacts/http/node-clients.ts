import type { Framework } from '../framework.ts';
import { concatenate, memberOf, NOTHING, optionsOf, text, UNKNOWN_VALUE, type Value } from '../values.ts';
import { calls } from './clients.ts';

/** `node:http` and `node:https`, and the packages that take the same arguments. */
export const nodeClients: Framework = {
  calls: [
    {
      names: ['request', 'get', 'ClientRequest'],
      origin: /^(?:follow-redirects\.)?https?\.(?:request|get|ClientRequest)$/,
      find(call) {
        const [first, second] = [call.argument(0), call.argument(1)];
        return optionsOf(first).flatMap((target) => {
          if (target.kind === 'structure')
            return calls('node:http', memberOf(target, 'method'), NOTHING, urlIn(target));
          const isCallback = second.kind === 'structure' && second.definition !== undefined;
          // Options that cannot be read may hold any method.
          const options = isCallback ? NOTHING : target.kind === 'text' || call.count > 2 ? second : target;
          // A path among the options replaces that of the URL.
          const url = memberOf(options, 'path').kind === 'text' ? urlIn(options) : target;
          return calls('node:http', memberOf(options, 'method'), NOTHING, url);
        });
      },
    },
    {
      names: ['request', 'stream'],
      origin: /^undici\.(?:request|stream)$/,
      find: (call) => calls('undici', memberOf(call.argument(1), 'method'), NOTHING, call.argument(0)),
    },
  ],
};

function urlIn(options: Value): Value {
  const [hostname, host, path] = ['hostname', 'host', 'path'].map((name) => memberOf(options, name)) as [
    Value,
    Value,
    Value,
  ];
  // What is not written here may have been spread in, so nothing is taken for Node's default.
  const written = (value: Value): Value => (value.kind === 'nothing' ? UNKNOWN_VALUE : value);
  return concatenate([text(['http://']), written(hostname.kind === 'nothing' ? host : hostname), written(path)]);
}
