import { errorIn, type Failure, type Frame, namesOf, type Place, type TraceReader } from '../traces/model.ts';

/** Vitest marks its frames with an arrow, and puts no brackets around their places. */
const FRAME_START = /(?:^|\s)(at|❯) /;
const NAMED = /^(?:async )?(?:new |[gs]et )?([^\\/(]*?)(?: \[as [^\]]*\])? \((.+?):(\d+):\d+\)/;
const BARE = /^(?:async )?()(.+?):(\d+):\d+/;
const VITEST = /^(?:([^\\/]+) )?(.+?):(\d+):\d+/;
const SCRIPT = /^node:|\.(?:[cm]?[jt]sx?|vue|svelte)(?:\?.*)?$|[\\/][\w-]+$/;
const NAMELESS = /(?:^|\.)(?:<anonymous>|<computed>|eval|exports|default|_onTimeout|_onImmediate)$|^$/;
const BUILT = /^(?:dist|build|out|lib|bundles?|\.next|\.output|\.webpack|\.build)$/;
const ROLE_ORDER = ['cause', 'member', 'raised'];

export const traces: TraceReader = {
  name: 'Node',
  read,
  placeOf,
  sourceNames(fileName) {
    const [, stem, kind] = /^(.*)\.([cm]?)js$/.exec(fileName) ?? [];
    const endings = ['ts', 'tsx', 'jsx', ...(kind ? [`${kind}ts`, 'js'] : [])];
    return stem === undefined ? [fileName] : [fileName, ...endings.map((ending) => `${stem}.${ending}`)];
  },
  sourceFile: /(?<!\.d)\.[cm]?[jt]sx?$/,
  manifests: ['package.json'],
};

function read(lines: readonly string[]): Failure[] {
  const failures: Failure[] = [];
  let next: Omit<Failure, 'frames'> | undefined;
  let lastText = '';
  let isInGroup = false;
  for (const line of lines) {
    const [text = '', ...rest] = line.split(FRAME_START);
    const frames = rest.flatMap((part, place) => (place % 2 ? (frameOf(part, rest[place - 1] === '❯') ?? []) : []));
    const said = frames.length > 0 ? text : line;
    if (/\[?errors\]?: \[/.test(said)) isInGroup = true;
    const isCause = /\bcause\]?: |\bcaused by:/i.test(said);
    const message = errorIn(said) ?? (isCause ? said.replace(/^.*?(?:cause\]?|caused by): ?/i, '') : undefined);
    // Properties and further lines of a message lie between an error's name and its frames.
    if (message !== undefined && (isCause || next?.role !== 'cause')) {
      next = { message, role: isCause ? 'cause' : isInGroup ? 'member' : 'raised' };
    }
    if (frames.length === 0) {
      if (failures.length === 0 && line.trim()) lastText = line.trim();
      continue;
    }
    if (next || failures.length === 0)
      failures.push({ ...(next ?? { message: lastText, role: 'raised' }), frames: [] });
    next = undefined;
    failures.at(-1)!.frames.push(...frames);
  }
  // Each cause is printed after what it caused.
  const causes = failures.filter(({ role }) => role === 'cause').reverse();
  const others = failures.filter(({ role }) => role !== 'cause');
  return [...causes, ...others.sort((a, b) => ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role))];
}

function frameOf(text: string, isVitest: boolean): Frame | undefined {
  const [, name = '', file = '', line] = (isVitest ? VITEST.exec(text) : (NAMED.exec(text) ?? BARE.exec(text))) ?? [];
  if (!SCRIPT.test(file)) return undefined;
  return { file, line: Number(line), function: NAMELESS.test(name) ? undefined : name };
}

function placeOf(path: string): Place {
  if (/^(?:node:|internal\/)/.test(path)) return { kind: 'runtime', names: [] };
  // In a bundler's URL, what comes before `/./` is a layer or a namespace.
  const plain = path
    .replace(/\?.*/, '')
    .replace(/^webpack[\w-]*:\/\/(?:.*?\/\.\/|[^/]*\/)|^[a-z][\w+-]+:\/\/[^/]*/, '');
  const names = namesOf(path.includes('://') ? decoded(plain) : plain);
  const start = names.lastIndexOf('node_modules') + 1;
  if (start === 0) return { kind: 'own', names, isBuilt: names.some((name) => BUILT.test(name)) };
  const end = start + (names[start]?.startsWith('@') ? 2 : 1);
  return { kind: 'dependency', names: names.slice(end), packageName: names.slice(start, end).join('/'), isBuilt: true };
}

function decoded(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}
