// Each framework's way of writing a path, turned into the one that contracts/endpoints.ts describes.
import { GAP } from '../../../contracts/endpoints.ts';
import { itemsOf, textsOf, type Value } from '../values.ts';

/** Gives several paths for one with optional parts. */
export type Syntax = (written: string) => string[];

/** No syntax reads anything into this character. */
const HOLE = '\uE000';
/** Each optional part doubles them. */
const MOST_PATHS = 16;

/** The paths that a value, or a list of values, may be. A setting counts as its default. Nothing gives the empty path. */
export function pathsOf(value: Value, syntax: Syntax): string[] {
  const texts = itemsOf(value).flatMap(textsOf);
  const paths = (texts.length ? texts : [[]]).flatMap((parts) => {
    const written = parts.map((part) =>
      typeof part === 'string' ? part : (part.fallback?.replaceAll('{}', HOLE) ?? HOLE),
    );
    return syntax(written.join('')).map((path) => path.replaceAll(HOLE, GAP));
  });
  // A prefix that is sometimes known and sometimes not would double every route below it.
  const known = paths.filter((path) => !path.includes(GAP));
  return value.kind === 'either' && known.length ? known : paths;
}

/** `/users/:id`, `/:id?`, `/:id(\d+)`, `/users{/:id}`, `/*rest` and `/*`. */
export function colonSyntax(written: string): string[] {
  return firstColonPaths(written, MOST_PATHS);
}

function firstColonPaths(written: string, most: number): string[] {
  const optional = /\{([^{}\d][^{}]*)\}|(\/:\w+(?:\([^)]*\))?)\?/.exec(written);
  if (optional && written.length < 200) {
    const around = (part: string): string =>
      written.slice(0, optional.index) + part + written.slice(optional.index + optional[0].length);
    const without = firstColonPaths(around(''), most);
    const room = most - without.length;
    return room > 0 ? [...without, ...firstColonPaths(around(optional[1] ?? optional[2]!), room)] : without;
  }
  return [
    written.replace(/::|:(\w+)(\([^)]*\))?([*+])?|\(\.\*\)|\*(\w*)/g, (all, name, pattern, repeats, rest) => {
      if (all === '::') return ':';
      return name && !repeats && !/^\(\.?[*+]\)$/.test(pattern ?? '') ? `{${name}}` : `{*${name ?? rest ?? ''}}`;
    }),
  ];
}

/** `/users/<int:id>` and `/<path:rest>`. */
export function angleSyntax(written: string): string[] {
  return [
    written.replace(/<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>/g, (_, type, name) => `{${type === 'path' ? '*' : ''}${name}}`),
  ];
}

/** `/users/{id}` and `/{rest:path}`. */
export function braceSyntax(written: string): string[] {
  return [written.replace(/\{(\w+):(\w+)\}/g, (_, name, type) => `{${type === 'path' ? '*' : ''}${name}}`)];
}

/** `^users/(?P<id>\d+)/?$`. Whatever else a pattern does leaves a gap. */
export function regexSyntax(written: string): string[] {
  const path = written
    .replaceAll('\\\\', '\\')
    .replace(/^\^|(?:\$|\\Z)$/g, '')
    .replace(/\/\?$/, '')
    .replace(/\((?:\?P<(\w+)>|(?!\?))((?:\\.|\[[^\]]*\]|\([^()]*\)|[^()\\[])*)\)|\.[*+]/g, (_, name, pattern = '.*') =>
      /^\.[*+]\??$/.test(pattern) ? `{#${name ?? ''}}` : `{${name ?? ''}}`,
    );
  const irregular = path.replace(/\\[^\w]/g, '__').search(/[\\()[|?*+]/);
  const regular = irregular < 0 ? path : path.slice(0, irregular) + HOLE;
  return [regular.replace(/\\(.)/g, '$1').replaceAll('{#', '{*')];
}
