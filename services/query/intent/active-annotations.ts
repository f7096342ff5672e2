import type { AnnotationThread } from '../../../contracts/annotations.ts';
import { pathOfId } from '../../../contracts/graph.ts';
import type { FileSummary, FolderSummary } from '../../../contracts/operations/get-file-summary.ts';
import type { Impact } from '../../../contracts/operations/get-impact.ts';
import type { getSource } from '../../../contracts/operations/get-source.ts';
import {
  activeAnnotationLines,
  type ActiveAnnotations,
} from '../../../contracts/operations/intent/active-annotations.ts';
import type { Trace } from '../../../contracts/operations/structure/get-feature-trace.ts';
import type { UsesAnswer } from '../../../contracts/operations/uses.ts';
import type { Context, FoundOf } from '../../../graph/answers/context.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import type { PlacedAnnotation } from '../../../graph/intent/annotations.ts';
import { annotationsOn, bearsOn, type Subject } from '../../../graph/intent/subjects.ts';
import { lookUp } from '../../../graph/lookup.ts';
import { placeInWords } from './annotation-views.ts';

const SHARE_OF_BUDGET = 1 / 4;
const MAX_TEXT = 300;

const around = (id: string): Subject => ({ id, withSurroundings: true });
const plainly = ({ id }: { id: string }): Subject => ({ id });
const ofUses = ({ target }: UsesAnswer): Subject[] => [around(target.id)];

/** What each operation's page is about. */
const SUBJECTS: Record<string, (body: never) => Subject[]> = {
  get_source: ({ excerpts }: FoundOf<typeof getSource>) =>
    excerpts.map(({ node, start, lines }) => ({ ...around(node.id), lines: { start, end: start + lines.length - 1 } })),
  get_file_summary: (body: FileSummary | FolderSummary) => [around('file' in body ? body.file.path : body.folder.path)],
  who_calls: ofUses,
  find_references: ofUses,
  query_codebase: ({ hits }: { hits: { id: string }[] }) => hits.map(plainly),
  get_impact: ({ changed, affected }: Impact) => [
    ...changed.map(({ id }) => around(id)),
    // A file is affected by its top level alone.
    ...affected.map(({ id, line }) => (id === pathOfId(id) ? { id, lines: { start: line, end: line } } : { id })),
  ],
  get_feature_trace: ({ feature, above, steps }: Trace) => [feature, ...above.filter(isAGroup), ...steps].map(plainly),
};

/** Gives what adds the annotations to a body with the same items or fewer, or nothing when there are none. */
export async function activeAnnotationsFor(
  context: Context,
  threads: readonly AnnotationThread[],
  whole: object,
): Promise<((body: object) => { active_annotations?: ActiveAnnotations }) | undefined> {
  const unlisted = await unlistedSubjects(context, whole);
  const subjectsOf = (body: object): Subject[] => [
    ...unlisted,
    ...SUBJECTS[context.call.operation.name]!(body as never),
  ];
  const found = await annotationsOn(context, threads, subjectsOf(whole));
  if (found.length === 0) return undefined;
  const rank = ({ type, author, state }: PlacedAnnotation): number =>
    (state === 'gone' ? 4 : 0) + (author.kind === 'person' ? 0 : 2) + (type === 'instruction' ? 0 : 1);
  found.sort((a, b) => rank(a) - rank(b));

  const room = context.pager.budget * SHARE_OF_BUDGET;
  return (body) => {
    const subjects = subjectsOf(body);
    const bearing = found.filter((annotation) => bearsOn(annotation, subjects));
    const active: ActiveAnnotations = { total: bearing.length, shown: [] };
    for (const annotation of bearing) {
      const { id, type, author, text } = annotation;
      const place = placeInWords(annotation);
      const line = oneLine(text, Math.min(MAX_TEXT, room / 4));
      active.shown.push({ id, type, place, author: { kind: author.kind, name: author.name }, text: line });
      if (Buffer.byteLength(activeAnnotationLines(active).join('\n')) <= room) continue;
      active.shown.pop();
      break;
    }
    return bearing.length > 0 ? { active_annotations: active } : {};
  };
}

/** What an answer is about, although it does not list it. */
async function unlistedSubjects(context: Context, body: object): Promise<Subject[]> {
  const { operation, input } = context.call;
  if (operation.name === 'get_feature_trace') {
    const grouping = await (await import('../../../graph/features/features.ts')).featuresOf(context);
    return (grouping.group((body as Trace).feature.id)?.members ?? []).map((id) => ({ id }));
  }
  const { target } = input as { target?: string };
  if (operation.name !== 'get_impact' || !target) return [];
  const nodes = await lookUp(context, target, ['symbol', 'file', 'folder']);
  return nodes.length === 1 ? [around(nodes[0]!.id)] : [];
}

function isAGroup({ level }: { level: string }): boolean {
  return level !== 'module';
}
