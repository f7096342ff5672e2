import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Remark } from '../../../contracts/operations/pulls/review.ts';
import type { Change } from '../../../contracts/pulls.ts';
import { SETTINGS_FILE } from '../../../contracts/repository-settings.ts';
import { filesByRole } from '../../../graph/analysis/file-roles.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compare, type Comparison } from '../../../graph/change/comparison.ts';
import type { Edit } from '../../../graph/change/edits.ts';
import { patchesOf } from '../../../graph/change/patches.ts';
import { reasonToSkip } from '../../../graph/file-kinds.ts';
import { type ChangedFile, overlayOf } from '../../../graph/overlay/overlay.ts';
import { roleOf } from '../alignment/roles.ts';

/** A change, as every check of a review gets it. */
export interface Subject {
  /** The stored graph. */
  context: Context;
  comparison: Comparison;
  /** The same, with the settings of the base on both sides. */
  judged: Comparison;
  /** Without those to comments and layout. */
  edits: Edit[];
  /** Absent for a diff that came with the call. */
  change?: Change;
  /** Whether a file of either side is code that the repository exists for. */
  isProduct(path: string): boolean;
}

/** The outcome of one check. It blocks nothing by itself. */
export interface Outcome {
  remarks: Draft[];
  /** What it could not check. */
  gap?: string;
  /** A gap that the change itself may have caused, so that the review cannot pass. */
  doubt?: string;
}

export type Draft = Omit<Remark, 'check' | 'blocks'>;

export async function subjectOf(context: Context, given: Change | string): Promise<Subject> {
  const change = typeof given === 'string' ? undefined : given;
  if (change?.indexed && change.indexed !== context.header.revision)
    throw new CodeatlasError('unavailable', `${context.repository.name} was indexed anew meanwhile. Try again.`);
  const indexed = change && !change.head ? 'new' : undefined;
  // Between two commits, the correction makes up for an index that lags behind.
  const stored = change?.head ? { ...context, header: { ...context.header, fresh: true } } : context;
  const ground = change?.correction
    ? (await compare(stored, patchesOf(stored, change.correction), 'old')).after
    : stored;
  const comparison = await compare(ground, patchesOf(ground, change?.diff ?? (given as string)), indexed);
  const { before, after, files } = comparison;

  const settings = { path: SETTINGS_FILE, text: change ? change.settings : await settingsBefore(context, comparison) };
  // A secret file is never read, so only its name can tell that it came.
  const secrets = files.flatMap(({ patch: { from, to } }) =>
    to !== undefined && to !== from && reasonToSkip(to, 0) === 'secret file' ? to : [],
  );
  const judged = {
    ...comparison,
    before: await withFiles(before, [settings, ...secrets.map((path) => ({ path }))]),
    after: await withFiles(after, [settings, ...secrets.map((path) => ({ path, text: '' }))]),
  };
  const roles = await Promise.all([before, after].map(filesByRole));
  const product = new Set(roles.flatMap((each) => each.get('product') ?? []).map(({ path }) => path));
  return {
    context,
    comparison,
    judged,
    edits: comparison.edits.filter(({ kind }) => kind !== 'cosmetic'),
    change,
    isProduct: (path) => product.has(path) && roleOf(path) === 'code',
  };
}

/** A platform's copy is of the branch that changes go to, so its settings hold unless it has this change already. */
async function settingsBefore(context: Context, { before, files }: Comparison): Promise<string | undefined> {
  const textIn = async ({ graph }: Context): Promise<string | undefined> =>
    (await graph.sources([SETTINGS_FILE])).get(SETTINGS_FILE);
  const stored = await textIn(context);
  const edited = files.find(({ patch: { from, to } }) => [from, to].includes(SETTINGS_FILE));
  return context.repository.isRemote && !(edited && edited.after === stored) ? stored : textIn(before);
}

async function withFiles(side: Context, files: ChangedFile[]): Promise<Context> {
  const held = await side.graph.sources(files.map(({ path }) => path));
  return overlayOf(
    side,
    files.filter(({ path, text }) => text === undefined || text !== held.get(path)),
  );
}
