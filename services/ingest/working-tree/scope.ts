import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isMap, isNode, LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import { weightsSchema } from '../../../contracts/ranking.ts';

/** Whether `codeatlas.yaml` lets a path in. A folder's path ends with a slash. */
export type Scope = (path: string) => boolean;

// Imports inside the scope resolve through these, so they stay in every folder on the way to it.
const MANIFEST = /(?:^|\/)(?:package\.json|[tj]sconfig[^/]*\.json|pnpm-workspace\.yaml|pyproject\.toml|setup\.cfg)$/;

const glob = z
  .string('must be a glob, written as text')
  .trim()
  .min(1, 'must not be empty')
  .max(1000, 'must not be longer than 1000 characters')
  .refine((text) => !text.startsWith('!'), 'must not start with "!"; use include and exclude')
  .refine((text) => !/(?:^|\/)\.\.(?:\/|$)/.test(text), 'must stay inside the repository')
  .refine((text) => !/\\[\w*]/.test(text), 'must separate folders with "/"');
const globs = z.array(glob, 'must be a list of globs').nullish();
/** The summarizer reads it. */
const models = z.literal(['on', 'off', true, false], 'must be on or off').optional();
const settings = z
  .strictObject(
    { include: globs, exclude: globs, models, ranking: weightsSchema().optional(), services: z.unknown().optional() },
    'must hold the keys include, exclude, models, ranking and services',
  )
  .nullable();

export function parseScope(text: string): Scope {
  const { include, exclude } = parseSettings(text) ?? {};
  const included = include?.length ? include.map(fromRoot) : ['**'];
  const [isIncluded, isExcluded] = [matcherOf(included), matcherOf(exclude?.map(fromRoot) ?? [])];
  const bases = included
    .map((pattern) => picomatch.scan(pattern, { unescape: true }).base)
    .map((base) => base && `${base}/`);
  return (path) => {
    if (!path.endsWith('/')) return !isExcluded(path) && (isIncluded(path) || MANIFEST.test(path));
    return !isExcluded(path.slice(0, -1)) && bases.some((base) => base.startsWith(path) || path.startsWith(base));
  };
}

function parseSettings(text: string): z.output<typeof settings> {
  const lineCounter = new LineCounter();
  const failure = (offset: number, message: string): CodeatlasError =>
    new CodeatlasError('invalid_input', `codeatlas.yaml:${lineCounter.linePos(offset).line}: ${message}`);
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const [mistake] = [...document.errors, ...document.warnings];
  if (mistake) throw failure(mistake.pos[0], mistake.message + hintFor(text.slice(mistake.pos[0])));
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    const alias = /(?<=^|[\s[,])\*/.exec(text)?.index ?? 0;
    throw failure(alias, messageOf(error) + hintFor('*'));
  }
  const result = settings.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0]!;
  if (issue.code === 'unrecognized_keys') {
    const key = issue.keys[0]!;
    const keys = isMap(document.contents) ? document.contents.items.map((pair) => pair.key) : [];
    const offset = keys.find((node) => String(node) === key)?.range[0] ?? 0;
    throw failure(
      offset,
      `unknown key ${JSON.stringify(key)}; the keys are include, exclude, models, ranking and services`,
    );
  }
  const node = document.getIn(issue.path, true);
  const subject = issue.path.length > 1 ? `an entry of ${String(issue.path[0])}` : String(issue.path[0] ?? 'the file');
  throw failure((isNode(node) && node.range?.[0]) || 0, `${subject} ${issue.message}`);
}

function hintFor(rest: string): string {
  return /^[*!]/.test(rest) ? `; put quotes around a glob that starts with "${rest[0]}"` : '';
}

/** A bare wildcard such as `*.test.ts` applies at any depth, and everything else starts at the root. */
function fromRoot(pattern: string): string {
  if (pattern.includes('*') && !pattern.includes('/')) return `**/${pattern}`;
  return posix.join('/', pattern).replace(/^\/|\/$/g, '') || '**';
}

/** A glob that matches a folder matches all that is in it. */
function matcherOf(patterns: string[]): (path: string) => boolean {
  const matches = picomatch(
    patterns.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true, windows: false },
  );
  return (path) => matches(path);
}
