import { ANY_METHOD, HTTP_METHODS } from '../../../contracts/endpoints.ts';
import type { CodeFile, Finding, Framework } from '../framework.ts';
import { literalOf, memberOf, type Value } from '../values.ts';
import { definitionIn, option, route } from './routers.ts';

const framework = 'Next.js';

/** Routes that answer with data. Pages are left out. */
export const next: Framework = {
  files: [
    {
      path: /(?:^|\/)app\/(?:.*\/)?route\.[jt]sx?$/,
      find(file) {
        const place = locate(file, 'app');
        // A folder that starts with an underscore is private.
        if (!place || place.segments.some((segment) => segment[0] === '_')) return [];
        const segments = place.segments.slice(0, -1).filter((segment) => !/^\(.*\)$|^@/.test(segment));
        return HTTP_METHODS.flatMap((method) => exportedRoutes(file, method, method, place.root, segments));
      },
    },
    {
      path: /(?:^|\/)pages\/api\/.*(?<!\.d|\.test|\.spec)\.[jt]sx?$/,
      find(file) {
        const place = locate(file, 'pages');
        if (place?.segments[0] !== 'api') return [];
        const segments = place.segments.at(-1) === 'index' ? place.segments.slice(0, -1) : place.segments;
        return exportedRoutes(file, 'default', ANY_METHOD, place.root, segments);
      },
    },
    {
      path: /(?:^|\/)next\.config\.[cm]?[jt]s$/,
      find(file) {
        const basePath = literalOf(memberOf(unwrapped(file.exported('default')), 'basePath'));
        return basePath ? [option('prefix', basePath, appAt(file.path.replace(/[^/]*$/, '')))] : [];
      },
    },
  ],
};

function exportedRoutes(file: CodeFile, name: string, method: string, root: string, segments: string[]): Finding[] {
  const exported = file.exported(name);
  if (exported.kind === 'nothing' || (exported.kind === 'structure' && exported.path)) return [];
  const own = definitionIn(exported)?.id;
  const place = file.placeOf(
    own?.startsWith(`${file.path}::`) && name === 'default' ? own.slice(file.path.length + 2) : name,
  );
  const handler = place.from === file.path ? own : place.from;
  const path = `/${segments.join('/')}`.replace(
    /\[+(\.\.\.)?(\w+)\]+/g,
    (_, rest, parameter) => `{${rest ? '*' : ''}${parameter}}`,
  );
  const paths = segments.at(-1)?.startsWith('[[') ? [path.replace(/\/[^/]*$/, ''), path] : [path];
  const findings = [
    option('app', framework, appAt(root)),
    ...paths.map((each) => route(method, each, appAt(root), { framework, handler })),
  ];
  return findings.map((finding) => ({ ...finding, ...place }));
}

/** The project's folder, with its slash, and the path below `app` or `pages` without the extension. */
function locate(file: CodeFile, folder: string): { root: string; segments: string[] } | undefined {
  const parts = file.path.replace(/\.\w+$/, '').split('/');
  const candidates = parts.flatMap((part, index) => {
    const above = parts.slice(0, parts[index - 1] === 'src' ? index - 1 : index);
    return part === folder
      ? [{ root: above.map((each) => `${each}/`).join(''), segments: parts.slice(index + 1) }]
      : [];
  });
  const isProject = ({ root }: { root: string }): boolean =>
    ['package.json', 'next.config.js', 'next.config.mjs', 'next.config.ts'].some((name) => file.has(root + name));
  return candidates.findLast(isProject) ?? candidates.find(({ root }) => !root);
}

/** `withPlugin(config)` */
function unwrapped(config: Value): Value {
  return config.kind === 'outside' && config.call?.count ? unwrapped(config.call.argument(0)) : config;
}

function appAt(root: string): string {
  return `${root}next.config#next`;
}
