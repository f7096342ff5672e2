import type { Framework } from '../../framework.ts';
import { NOTHING, stepOf, text, textsOf, UNKNOWN_VALUE, type Outside, type Value } from '../../values.ts';
import { calls } from '../clients.ts';
import { lastStep } from '../routers.ts';

const METHODS = `GetAsync GetStringAsync GetStreamAsync GetByteArrayAsync GetFromJsonAsync GetFromJsonAsAsyncEnumerable
  PostAsync PostAsJsonAsync PutAsync PutAsJsonAsync PatchAsync PatchAsJsonAsync DeleteAsync DeleteFromJsonAsync`.split(
  /\s+/,
);
const CLIENT = String.raw`^(?:HttpClient|(?:IHttpClientFactory|WebApplicationFactory\$1|TestServer)\(\)\.CreateClient)\(\)`;
const framework = 'HttpClient';

export const httpClient: Framework = {
  calls: [
    {
      names: METHODS,
      origin: new RegExp(String.raw`${CLIENT}\.(?:${METHODS.join('|')})$`),
      find(call, callee) {
        const verb = /^[A-Z][a-z]+/.exec(lastStep(callee))![0];
        const url = call.argument(0, 'requestUri');
        return calls(framework, text([verb]), baseOf(callee.parent!, url), url);
      },
    },
    {
      names: ['SendAsync', 'Send'],
      origin: new RegExp(String.raw`${CLIENT}\.Send(?:Async)?$`),
      find(call, callee) {
        const request = stepOf(call.argument(0), /^HttpRequestMessage\(\)$/)?.call;
        if (!request) return [];
        const method = request.argument(0, request.count ? 'method' : 'Method');
        const url = request.argument(1, request.count ? 'requestUri' : 'RequestUri');
        const verb = method.kind === 'outside' && /^HttpMethod\.\w+$/.test(method.origin) && text([lastStep(method)]);
        return calls(framework, verb || UNKNOWN_VALUE, baseOf(callee.parent!, url), url);
      },
    },
  ],
};

/** A client that is injected may have any base, and one that a test host makes has its own application's. */
function baseOf({ origin, call }: Outside, url: Value): Value {
  if (textsOf(url).every(([first]) => typeof first === 'object')) return NOTHING;
  if (/^(?:WebApplicationFactory|TestServer)/.test(origin)) return NOTHING;
  const given = origin === 'HttpClient()' ? call?.keyword('BaseAddress') : undefined;
  return given && given.kind !== 'nothing' ? given : UNKNOWN_VALUE;
}
