import { CodeatlasError } from '../../../contracts/errors.ts';
import type { FilePatch, Rewrite } from '../../../contracts/migrations.ts';
import type { Migration } from '../../../contracts/operations/migrations/migrate-consumers.ts';
import { WITHHELD_CAUSE } from '../../../graph/access/records.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compareText, distinct } from '../../../graph/collections.ts';
import { fileNameOf } from '../../../graph/tree.ts';
import { languageOf } from '../../../languages/registry.ts';
import type { Consumer, Renamed } from './consumers.ts';
import { type Manual, type Plan, planOf } from './rewrite/plan.ts';
import { Target, usesIn } from './rewrite/target.ts';

const MOST_FILES = 1000;

export interface Planned {
  migration: Migration;
  /** The edits that are in its patch. */
  rewrite: Rewrite;
}

/** One consumer's patch, with all that it leaves to a person. */
export async function migrationOf(call: Call, renamed: Renamed, consumer: Consumer): Promise<Planned> {
  const { repository } = consumer.member;
  const plan = await call.read(consumer.member, (context) => planIn(context, renamed, consumer));
  const wanted = { repository, name: renamed.oldName, files: plan.files };
  const patches = plan.files.length > 0 ? await patchesOf(call, wanted) : [];
  const refusals = new Map(patches.flatMap((each) => ('refusal' in each ? [[each.path, each.refusal]] : [])));
  const files = plan.files.filter(({ path }) => !refusals.has(path));
  const edited = new Set(
    files.flatMap(({ path, edits }) => edits.map(({ line, column }) => `${path}:${line}:${column}`)),
  );
  const places = new Set<string>();
  const manual = [
    ...plan.manual,
    ...plan.files.flatMap(({ path, edits }) =>
      refusals.has(path) ? edits.map(({ line }): Manual => ({ path, line, reason: refusals.get(path)! })) : [],
    ),
    ...consumer.unresolved.filter(({ path, line, column }) => !edited.has(`${path}:${line}:${column}`)),
  ]
    .filter(({ path, line }) => !places.has(`${path}:${line}`) && places.add(`${path}:${line}`))
    .sort((a, b) => compareText(a.path, b.path) || a.line - b.line)
    .map(({ path, line, reason }) => ({ path, line, reason }));
  const patch = patches.map((each) => ('patch' in each ? each.patch : '')).join('');
  return {
    rewrite: { ...wanted, files },
    migration: {
      repository: repository.name,
      files: files.length,
      edits: edited.size,
      patch: patch || undefined,
      patch_bytes: Buffer.byteLength(patch),
      manual,
      manual_total: manual.length,
    },
  };
}

async function planIn(context: Context, renamed: Renamed, { names, doubts, passing }: Consumer): Promise<Plan> {
  const uses = usesIn(await context.graph.edgesOfType('CONSUMES'));
  const target = new Target(renamed, names);
  const doubtful = uses.flatMap(({ name, path, line, kind }) => {
    // A subclass's own members are all offered as overrides, and most are none.
    const doubt = kind === 'override' ? undefined : doubts.get(name);
    return doubt ? { path, line, reason: `in doubt: ${doubt}` } : [];
  });
  const paths = distinct(uses.filter(({ name }) => target.isOnTheWay(name)).map(({ path }) => path)).sort();
  const obstacle = obstacleIn(context, paths.length);
  if (obstacle) {
    const certain = uses.filter(({ name }) => target.isNamedBy(name));
    return { files: [], manual: [...certain.map(({ path, line }) => ({ path, line, reason: obstacle })), ...doubtful] };
  }
  const reached = await reachedFromOutside(context, renamed.oldName, paths);
  const plan = await planOf(context, target, paths, new Set([...passing, ...reached]));
  return { ...plan, manual: [...plan.manual, ...doubtful] };
}

/**
 * A Python module gives whatever it imports to others, also in ways that leave no edge: `patch("app.views.Old")`,
 * `setattr(views, "Old", …)`, or from a file that the caller cannot see.
 */
async function reachedFromOutside(
  { graph, sight }: Context,
  name: string,
  paths: readonly string[],
): Promise<string[]> {
  const modules = paths.filter((path) => languageOf(path)?.ecosystem === 'python');
  if (modules.length === 0 || sight.key) return modules;
  const texts = await graph.sources(await graph.filesContaining(name, { ignoreCase: false }));
  const reach = new RegExp(String.raw`\b(\w+)(?:[.:]|,\s*["'])${name}["']`, 'g');
  const named = new Set([...texts.values()].flatMap((text) => Array.from(text.matchAll(reach), (match) => match[1])));
  return modules.filter((path) => named.has(fileNameOf(path).replace(/\.\w+$/, '')));
}

function obstacleIn({ repository, sight }: Context, files: number): string | undefined {
  if (repository.imported) return 'a patch needs the real file, and this graph was imported';
  if (sight.level !== 'code') return 'a patch needs access at the level code';
  return files > MOST_FILES ? `more than ${MOST_FILES} files use it` : undefined;
}

/** One consumer whose files cannot be read must not cost the others their patches. */
async function patchesOf({ bus, sightOf }: Call, rewrite: Rewrite): Promise<FilePatch[]> {
  try {
    return await bus.request('ingest.patch', rewrite);
  } catch (error) {
    if (!(error instanceof CodeatlasError)) throw error;
    const cause = sightOf(rewrite.repository).key ? WITHHELD_CAUSE : error.message;
    return rewrite.files.map(({ path }) => ({ path, refusal: `the real file could not be read: ${cause}` }));
  }
}
