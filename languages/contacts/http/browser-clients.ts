import type { Framework } from '../framework.ts';
import { memberOf, NOTHING, text } from '../values.ts';
import { calls } from './clients.ts';
import { lastStep } from './routers.ts';

const JQUERY = String.raw`^(?:\$|jQuery|jquery)`;

/** What a page can call without an import. */
export const browserClients: Framework = {
  calls: [
    {
      names: ['open'],
      origin: /^XMLHttpRequest\(\)\.open$/,
      find: (call) => calls('XMLHttpRequest', call.argument(0), NOTHING, call.argument(1)),
    },
    {
      names: ['sendBeacon'],
      origin: /^navigator\.sendBeacon$/,
      find: (call) => calls('sendBeacon', text(['POST']), NOTHING, call.argument(0)),
    },
    {
      names: ['EventSource'],
      origin: /^EventSource$/,
      find: (call) => calls('EventSource', NOTHING, NOTHING, call.argument(0)),
    },
    {
      names: ['ajax', 'get', 'getJSON', 'post'],
      origin: new RegExp(String.raw`${JQUERY}\.(?:ajax|get|getJSON|post)$`),
      find(call, callee) {
        const first = call.argument(0);
        const url = first.kind === 'structure' ? memberOf(first, 'url') : first;
        const name = lastStep(callee);
        if (name !== 'ajax') return calls('jquery', text([name === 'post' ? 'POST' : 'GET']), NOTHING, url);
        const settings = first.kind === 'text' || call.count > 1 ? call.argument(1) : first;
        const method = memberOf(settings, 'method');
        return calls('jquery', method.kind === 'nothing' ? memberOf(settings, 'type') : method, NOTHING, url);
      },
    },
  ],
};
