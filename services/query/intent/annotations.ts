import type { Annotation, AnnotationTarget } from '../../../contracts/annotations.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Actor } from '../../../contracts/operation.ts';
import type * as operations from '../../../contracts/operations/intent/annotations.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { pinsIn, placed, type SeenAnnotation, seenAnnotations } from '../../../graph/intent/annotations.ts';
import { edgesAcross } from '../../../graph/intent/dependencies.ts';
import { partNamed, pinOfPart, placeOfPart } from '../../../graph/intent/mentions.ts';
import { linesOf, pinOf, seesAll } from '../../../graph/intent/pins.ts';
import { pinRange } from '../../../graph/intent/ranges.ts';
import { bearsOn } from '../../../graph/intent/subjects.ts';
import { annotationThreads, updateThread } from '../../../graph/intent/threads.ts';
import { innermostAt, symbolsIn } from '../../../graph/nodes.ts';
import { annotationView } from './annotation-views.ts';
import { forbidden, newId, provenanceOf, withId, writing } from './writing.ts';

const MAX_RANGE_LINES = 500;
const MAX_ACTIVE = 5000;
const MAX_EVENTS = 100;
const SHORTEST_ENTRY_BYTES = 80;

type AddInput = InputOf<typeof operations.addAnnotation>;

export function addAnnotation(call: Call, input: AddInput): Promise<unknown> {
  return writing(call, async (context) => {
    const { text, type = 'note' } = input;
    const author = provenanceOf(context);
    const [target, alike] = await Promise.all([
      targetOf(context, input),
      seenAnnotations(context, (each) => each.text === text),
    ]);
    const former = input.replaces === undefined ? undefined : await annotationWithId(context, input.replaces);
    const content = contentOf({ type, text, target, author });
    const same = alike.find(
      (each) => each.status === 'active' && contentOf(each) === content && (!former || each.replaces === former.id),
    );
    if (same) return async () => answerWith(same.id);
    const seen = await seenEntries(context);
    if (!former && seen.filter(({ status }) => status === 'active').length >= MAX_ACTIVE)
      throw new CodeatlasError(
        'limit_exceeded',
        `This repository has ${MAX_ACTIVE} active annotations. Close some first.`,
      );

    const id = newId('A', [content, former?.id], seen);
    const entry: Annotation = { id, type, text, target, author, status: 'active', events: [] };
    const threadId = former ? await threadIdOf(context, former) : id;
    return async () => {
      await updateThread(call.store.records, context.repository.identity, threadId, (thread) => {
        const entries = thread?.entries ?? [];
        if (entries.some((each) => each.id === id)) return { entries };
        const replaced = entries.map((each): Annotation => {
          if (each.id !== former?.id) return each;
          requireRightOver(each, author, 'replace');
          return { ...each, status: 'replaced', events: [...each.events, { by: author, status: 'replaced' }] };
        });
        return { entries: [...replaced, entry] };
      });
      return answerWith(id);
    };
  });
}

export function updateAnnotation(call: Call, input: InputOf<typeof operations.updateAnnotation>): Promise<unknown> {
  const { status, text, reason } = input;
  if (!status && !text) throw new CodeatlasError('invalid_input', 'update_annotation: give a status or a text.');
  return writing(call, async (context) => {
    const by = provenanceOf(context);
    const annotation = await annotationWithId(context, input.id);
    const threadId = await threadIdOf(context, annotation);

    function changed(entry: Annotation): Annotation {
      if (entry.id !== annotation.id) return entry;
      if (text && entry.author.kind !== 'person')
        throw forbidden(`An agent wrote ${entry.id}, so it cannot be edited. Add a new one that replaces it.`);
      requireRightOver(entry, by, 'change');
      if (text && entry.author.name !== by.name)
        throw forbidden(`Only its author may edit ${entry.id}. Add a new one that replaces it.`);
      const events = [
        ...entry.events,
        ...(text && text !== entry.text ? [{ by, reason, formerText: entry.text }] : []),
        ...(status && status !== entry.status ? [{ by, reason, status }] : []),
      ];
      if (events.length > MAX_EVENTS)
        throw new CodeatlasError('limit_exceeded', `${entry.id} has changed ${MAX_EVENTS} times. Replace it.`);
      return { ...entry, text: text ?? entry.text, status: status ?? entry.status, events };
    }

    return async () => {
      await updateThread(call.store.records, context.repository.identity, threadId, (thread) => ({
        entries: thread!.entries.map(changed),
      }));
      return answerWith(annotation.id);
    };
  });
}

export async function listAnnotations(
  context: Context,
  { id, target, type, status = 'active' }: InputOf<typeof operations.listAnnotations>,
): Promise<FoundOf<typeof operations.listAnnotations>> {
  const seen = await seenAnnotations(context);
  let found = id
    ? [withId(seen, id, 'annotation')]
    : seen.filter((each) => (status === 'all' || each.status === status) && each.type === (type ?? each.type));
  if (target) {
    const part = await partNamed(context, target, 'part');
    const subjects = [part.id, ...('level' in part ? part.members : [])].map((each) => ({ id: each }));
    found = (await placed(context, found)).filter((each) => bearsOn(each, subjects));
  }
  const window = await placed(context, context.pager.window(found, SHORTEST_ENTRY_BYTES));
  return context.answer(found.length, window.map(annotationView), (annotations) => ({ annotations }));
}

function answerWith(id: string): (context: Context) => Promise<{ annotation: operations.AnnotationView }> {
  return async (context) => {
    const [annotation] = await placed(context, [await annotationWithId(context, id)]);
    return { annotation: annotationView(annotation!) };
  };
}

async function annotationWithId(context: Context, id: string): Promise<SeenAnnotation> {
  const wanted = id.toLowerCase();
  return withId(await seenAnnotations(context, (each) => each.id.toLowerCase() === wanted), id, 'annotation');
}

/** Neither copied nor sorted, which would be most of the cost of adding one to thousands. */
async function seenEntries({ call, repository, sight }: Context): Promise<Annotation[]> {
  const seen: Annotation[] = [];
  for (const { entries } of await annotationThreads(call.store.records, repository.identity))
    for (const entry of entries) if (seesAll(sight, pinsIn(entry.target))) seen.push(entry);
  return seen;
}

/** An agent may undo neither what a person wrote, nor what a person did with an agent's. */
function requireRightOver({ id, status, author, events }: Annotation, actor: Actor, verb: string): void {
  if (status === 'replaced')
    throw new CodeatlasError('invalid_input', `${id} was replaced already, so nobody can ${verb} it.`);
  if (actor.kind === 'person') return;
  if (author.kind === 'person') throw forbidden(`A person wrote ${id}, so an agent cannot ${verb} it.`);
  if (events.at(-1)?.by.kind === 'person')
    throw forbidden(`A person made ${id} ${status}, so an agent cannot ${verb} it.`);
}

async function threadIdOf({ call, repository }: Context, { id }: SeenAnnotation): Promise<string> {
  const threads = await annotationThreads(call.store.records, repository.identity);
  return threads.find(({ entries }) => entries.some((entry) => entry.id === id))!.entries[0]!.id;
}

function contentOf({ type, text, target, author }: Pick<Annotation, 'type' | 'text' | 'target' | 'author'>): string {
  const detail = target.kind === 'range' ? target.range : target.kind === 'edge' && target.edgeType;
  return JSON.stringify([type, text, author.kind, author.name, pinsIn(target).map(({ id }) => id), detail]);
}

async function targetOf(context: Context, { target, to, edge_type: edgeType }: AddInput): Promise<AnnotationTarget> {
  if (edgeType && !to) throw new CodeatlasError('invalid_input', 'add_annotation: edge_type needs to.');
  const [, path, first, last = first] = (!to && /^(.+?):(\d+)(?:-(\d+))?$/.exec(target)) || [];
  if (path && !path.includes('::')) return rangeOf(context, path, Number(first), Number(last));

  const part = await partNamed(context, target, 'part');
  if (!to) return { kind: 'node', pin: await pinOfPart(context, part) };
  const end = await partNamed(context, to, 'part');
  const edges = await edgesAcross(context, placeOfPart(part), placeOfPart(end));
  if (!edges.some(({ type }) => type === (edgeType ?? type)))
    throw new CodeatlasError(
      'invalid_input',
      `No ${edgeType ? `${edgeType} ` : ''}edge leads from ${part.id} to ${end.id}.`,
    );
  return { kind: 'edge', pin: await pinOfPart(context, part), to: await pinOfPart(context, end), edgeType };
}

async function rangeOf(context: Context, text: string, start: number, end: number): Promise<AnnotationTarget> {
  const file = await requireTarget(context, text, ['file']);
  const { lineCount } = context.tree.file(file.path)!;
  if (start < 1 || end < start || end > lineCount)
    throw new CodeatlasError(
      'invalid_input',
      `${start}-${end} is no range of ${file.path}, which has the lines 1-${lineCount}.`,
    );
  if (end - start >= MAX_RANGE_LINES)
    throw new CodeatlasError(
      'limit_exceeded',
      `A range has ${MAX_RANGE_LINES} lines at most. Name its symbol or file.`,
    );
  const range = pinRange((await linesOf(context, [file.path])).get(file.path)!, start, end);
  if (!range)
    throw new CodeatlasError(
      'invalid_input',
      `${file.path}:${start}-${end} is blank, so it could not be found again after an edit.`,
    );
  const around = (await symbolsIn(context.graph, [file.path])).filter((symbol) => symbol.end >= range.end);
  return { kind: 'range', pin: await pinOf(context, innermostAt(around, range.start) ?? file), range };
}
