import { OPENAPI_ROUTER } from '../../../contracts/endpoints.ts';
import type { DocumentReader, Finding } from '../framework.ts';
import { VERBS, option, route } from './routers.ts';

/** OpenAPI 3 and Swagger 2, in YAML or JSON. A reader does not know its file's path, so the router's id lacks it. */
export const openapi: DocumentReader = {
  fileName: /\.(?:json|ya?ml)$/i,
  async read(text) {
    if (!/^["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]|[{,]\s*"(?:openapi|swagger)"\s*:\s*"[23]/m.test(text))
      return [];
    const { LineCounter, isMap, isScalar, isSeq, parseDocument } = (await import('yaml')).default;
    const lineCounter = new LineCounter();
    const document = parseDocument(text, { lineCounter, uniqueKeys: false });
    const paths = document.get('paths');
    if (!isMap(document.contents) || !(document.has('openapi') || document.has('swagger')) || !isMap(paths)) return [];
    const [error] = document.errors;
    if (error) throw new Error(`its routes could not be read: ${error.message.split('\n', 1)[0]!.replace(/:$/, '')}`);

    const list = document.get('servers');
    const urls = (isSeq(list) ? list.items : []).flatMap((server) => {
      if (!isMap(server) || typeof server.get('url') !== 'string') return [];
      return (server.get('url') as string).replace(/\{(\w+)\}/g, (all, name) =>
        String(server.getIn(['variables', name, 'default']) ?? all),
      );
    });
    const [host, basePath = ''] = [document.get('host'), document.get('basePath')];
    if (host || basePath) urls.push(`${host ? `https://${String(host)}` : ''}${String(basePath)}`);
    const findings: Finding[] = urls.map((url) => option('server', url.replace(/\/\/[^/]*@/, '//'), OPENAPI_ROUTER));
    for (const { key: path, value: item } of paths.items) {
      if (!isScalar(path) || !String(path.value).startsWith('/') || !isMap(item)) continue;
      for (const { key } of item.items) {
        if (!isScalar(key) || !VERBS.includes(String(key.value))) continue;
        const { line } = lineCounter.linePos(key.range![0]);
        findings.push({
          ...route(String(key.value), String(path.value), OPENAPI_ROUTER, { framework: 'OpenAPI' }),
          line,
        });
      }
    }
    return findings;
  },
};
