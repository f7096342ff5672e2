import { GAP } from '../../../contracts/endpoints.ts';
import { keyId, keyOfId, pathOfId } from '../../../contracts/graph.ts';
import type { Context } from '../../answers/context.ts';
import { distinct, groupBy } from '../../collections.ts';
import { isTestPath } from '../../search/path-roles.ts';
import type { Base } from './model.ts';

const URL_IN_TEXT = /https?:\/\/[^\s"',}]+/;

/** Takes a call's URL apart. */
export function splitUrl(url: string): { base?: Base; path: string } {
  if (url.startsWith(GAP)) return { base: { kind: 'unknown' }, path: url.slice(GAP.length) };
  const [, key, host, path = ''] = /^(?:\{([^}]*)\}|https?:\/\/([^/]*))?(.*)$/is.exec(url)!;
  if (key !== undefined) return { base: { kind: 'config', key, urls: [] }, path };
  return host === undefined
    ? { path }
    : { base: { kind: 'host', host: host.toLowerCase().replace(/:\d*$/, '') }, path };
}

/** The URLs that this repository's own environment, Compose and Kubernetes files give these keys, with each one's file. */
export async function configuredUrls(
  { graph }: Context,
  keys: readonly string[],
): Promise<Map<string, { url: string; file: string }[]>> {
  if (!keys.length) return new Map();
  const edges = await graph.edgesTo(
    distinct(keys).map((key) => keyId('ConfigKey', key)),
    ['PROVIDES'],
  );
  const real = edges.filter(({ from }) => !isTestPath(pathOfId(from)));
  const sources = await graph.sources(distinct(real.map(({ from }) => pathOfId(from))));
  const found = real.flatMap(({ from, to, lines }) => {
    const file = pathOfId(from);
    const text = sources.get(file)?.split('\n') ?? [];
    return lines.flatMap((line) => {
      // Kubernetes has the value on the line after the name.
      const written = /^\s*value:/.test(text[line] ?? '') ? text[line] : text[line - 1];
      const url = URL_IN_TEXT.exec(written?.replace(/\s#.*/, '') ?? '')?.[0];
      return url ? [{ key: keyOfId(to)!.name, url: url.replace(/\/\/[^/]*@/, '//'), file }] : [];
    });
  });
  return groupBy(found, ({ key }) => key);
}
