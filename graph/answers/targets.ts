import { CodeatlasError } from '../../contracts/errors.ts';
import { faultOfGlob, wholePathTest } from '../../contracts/globs.ts';
import { type GraphNode, pathOfId } from '../../contracts/graph.ts';
import { globWithSlashes } from '../../contracts/text.ts';
import { kindOf, lookUp, type TargetKind } from '../lookup.ts';
import { isWithin } from '../tree.ts';
import { blindSpotsFor, doubtAbout } from './blind-spots.ts';
import type { Context } from './context.ts';
import { TargetMissed } from './miss.ts';
import { oneLine, viewOf } from './views.ts';

/** The one thing that `text` names. Otherwise the handler ends, and the answer lists candidates or near matches. */
export async function requireTarget(context: Context, text: string, kinds: readonly TargetKind[]): Promise<GraphNode> {
  const found = await lookUp(context, text, kinds);
  if (found.length === 1) return found[0]!;
  const target = oneLine(text);
  if (found.length > 1) {
    // With its slash, a folder is told apart from a symbol of the same name.
    const candidates = found.map((node) => viewOf(node.type === 'Directory' ? { ...node, id: `${node.id}/` } : node));
    throw new TargetMissed({ target, reason: 'ambiguous', candidates });
  }

  const unsuitable = await whyUnsuitable(context, text, kinds);
  if (unsuitable) throw new TargetMissed({ target, reason: 'unsuitable', advice: unsuitable, candidates: [] });

  const { nearMatches } = await import('../near-matches.ts');
  const candidates = (await nearMatches(context, text, kinds)).map(viewOf);
  const symbolic = kinds.includes('symbol');
  const imported = symbolic
    ? await (await import('../organisation/declarations.ts')).adviceOnImport(context, text)
    : undefined;
  throw new TargetMissed({
    target,
    reason: 'unknown',
    advice:
      imported ??
      (candidates.length > 0 ? undefined : 'It may be ignored, or come from outside; search_text finds any mention.'),
    candidates,
    blind_spots: symbolic ? await blindSpotsFor(context, [text.split(/[.:]/).at(-1) || text]) : undefined,
  });
}

/** A folder, a file or a glob. One that matches nothing is a miss, because an empty result would mislead. */
export async function pathFilter(
  context: Context,
  text: string | undefined,
): Promise<((path: string) => boolean) | undefined> {
  if (!text) return undefined;
  if (!/[*?{]/.test(text)) {
    const { path: within } = await requireTarget(context, text, ['file', 'folder']);
    return (path) => isWithin(path, within);
  }
  const fault = faultOfGlob(text);
  if (fault) throw new CodeatlasError('invalid_input', `The glob ${JSON.stringify(text.slice(0, 80))} ${fault}.`);
  const isNegated = text.startsWith('!');
  const wanted = text.slice(Number(isNegated));
  for (const glob of globWithSlashes(wanted).includes('/') ? context.pathsFor(wanted) : [`**/${wanted}`]) {
    const matches = wholePathTest([glob]);
    if (context.tree.files.some((file) => matches(file.path))) return (path) => matches(path) !== isNegated;
  }
  if (isNegated) return undefined;
  throw new TargetMissed({
    target: oneLine(text),
    reason: 'unsuitable',
    advice: 'it matches no indexed file.',
    candidates: [],
  });
}

async function whyUnsuitable(
  context: Context,
  text: string,
  kinds: readonly TargetKind[],
): Promise<string | undefined> {
  const paths = context.pathsFor(pathOfId(text).replace(/:\d+(?:[-:]\d+)?$/, ''));
  if (paths.length === 0) return `it is outside ${context.repository.root}.`;
  const file = paths.map((path) => context.tree.file(path)).find(Boolean);
  if (file?.status === 'skipped') return `${file.path} was ${doubtAbout(file)}.`;
  const [other] = await lookUp(context, text, ['symbol', 'file', 'folder']);
  if (other) return `it names the ${kindOf(other)} ${other.id}, and a ${kinds.join(' or ')} is needed.`;
  return file && !text.includes('::') ? `${file.path} has ${file.lineCount} lines.` : undefined;
}
