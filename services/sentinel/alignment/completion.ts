import { shortName } from '../../../contracts/operations/answer.ts';
import type { Problem } from '../../../contracts/operations/alignment/check-alignment.ts';
import type { Comparison } from '../../../graph/change/comparison.ts';
import type { Edit, Part } from '../../../graph/change/edits.ts';
import { hintsAtMoreWork, stubFormOf } from '../../../languages/marks/risks.ts';
import { standingsOf } from '../findings/checks/hierarchy.ts';
import { covers, type Goal, type NamedPath } from '../../../graph/intent/goal.ts';
import { forbiddenEdits, missingNames } from './requests.ts';
import { roleOf } from './roles.ts';
import { isNamedBy, isWiring } from './scope.ts';

const THROWS = /^(?:raise|throw) (.*)/;
const CONSTANT = String.raw`(?:None|null|undefined|[Tt]rue|[Ff]alse|-?[\d.]+|""|''|\[\]|\{\}|\(\))`;
const DOES_NOTHING = new RegExp(
  String.raw`^(?:pass|\.\.\.|(?:return\s*)?(?:${CONSTANT}|Promise\.resolve\(${CONSTANT}?\))?(?: as \w+)?);?$`,
);
const RETURNS_PLAINLY = /^(?:(?:console\.\w+|print)\(.*\);?\s*)?(?:return\b[^\n(]*)?$/;

/** What the goal asks for that did not happen, or only seems to have. `edits` leave out what is cosmetic. */
export async function gapsIn(comparison: Comparison, goal: Goal, edits: readonly Edit[]): Promise<Problem[]> {
  const stubs = goal.callsFor.has('stubs') ? new Map<Edit, string>() : await stubsAmong(comparison, goal, edits);
  const within = (named: NamedPath, all: readonly Edit[]): Edit[] =>
    all.filter(
      ({ file: { patch }, before, after }) =>
        (covers(named, patch.from) || covers(named, patch.to)) &&
        (!named.symbol ||
          [before, after].some((part) => part && `.${shortName(part.node.id)}.`.includes(`.${named.symbol}.`))),
    );

  const paths = goal.paths.flatMap((named): Problem[] => {
    const [own, all] = [within(named, edits), within(named, comparison.edits)];
    const isEmpty = own.every(
      ({ kind, after }) =>
        kind === 'added' && after?.source.code.trim() === '' && !after.node.name.startsWith('__init__'),
    );
    if (named.role !== 'required' || !isEmpty) return [];
    const what =
      own.length > 0
        ? 'it holds no code'
        : all.length > 0
          ? 'only its comments or white space changed'
          : 'it did not change';
    const place = all[0] ? { path: all[0].path, line: all[0].line } : { path: named.label };
    return [{ kind: 'unmet', ...place, reason: `is named by the goal, and ${what}` }];
  });
  // A promise in a comment, in the very place where the work was to be.
  const promises = comparison.edits.filter(
    (edit) => !edits.includes(edit) && isNamedBy(goal, edit.id) && edit.added.some(hintsAtMoreWork),
  );
  const forbidden = new Set([
    ...goal.paths.flatMap((named) => (named.role === 'forbidden' ? within(named, edits) : [])),
    ...forbiddenEdits(goal, edits),
  ]);
  return [
    ...[...forbidden].map(({ id, path, line, kind }): Problem => ({ kind: 'forbidden', id, path, line, reason: kind })),
    ...paths,
    ...missingNames(goal, edits),
    ...promises
      .filter(({ path }) => !paths.some((problem) => problem.path === path))
      .map(({ id, path, line }): Problem => ({
        kind: 'unmet',
        id,
        path,
        line,
        reason: 'is named by the goal, and only gained a comment',
      })),
    ...[...stubs].map(([{ id, path, line }, reason]): Problem => ({ kind: 'stub', id, path, line, reason })),
  ];
}

async function stubsAmong({ after }: Comparison, goal: Goal, edits: readonly Edit[]): Promise<Map<Edit, string>> {
  const code = edits.filter((edit) => roleOf(edit.path) === 'code' && !isWiring(edit));
  const candidates = code.flatMap((edit) => {
    const now = edit.after && edit.kind !== 'renamed' && hollownessOf(edit.after);
    const was = edit.before && hollownessOf(edit.before);
    // One that was a stub before matters only if it was to be filled in.
    return now && (!was || isNamedBy(goal, edit.id)) ? { edit, ...now } : [];
  });
  if (candidates.length === 0) return new Map();
  const standings = await standingsOf(
    after.graph,
    candidates.map(({ edit }) => edit.after!.node),
  );
  const hollow = candidates.filter(
    ({ edit }) => !standings.get(edit.id)!.isBase && !standings.get(edit.id)!.isNullObject,
  );
  // Many a hook or default rightly does nothing. That is suspect when the goal asks for it, or nothing else was done.
  const isAll = code.every((edit) =>
    hollow.some((each) => each.edit === edit || each.edit.after!.node.parent === edit.id),
  );
  const isDisabling = /\b(?:disabl|remov|drop|always|never|hook|default|return)/i.test(goal.text);
  return new Map(
    hollow
      .filter(({ edit, isAdmitted }) => isAdmitted || (!isDisabling && (isAll || isNamedBy(goal, edit.id))))
      .map(({ edit, reason }) => [edit, reason]),
  );
}

function hollownessOf(part: Part): { reason: string; isAdmitted: boolean } | undefined {
  const body = bodyOf(part);
  if (body === undefined) return undefined;
  const { source, node } = part;
  const [text, code] = [source.slice('text', node), source.slice('code', node)];
  const comments = text.replace(/[^]/g, (character, at: number) => (code[at] === character ? ' ' : character));
  const thrown = THROWS.exec(body)?.[1];
  const isMarked = stubFormOf({ thrown, comments }) !== undefined;
  if (isMarked && thrown) return { reason: 'only says that it is not implemented', isAdmitted: true };
  if (DOES_NOTHING.test(body))
    return {
      reason: isMarked ? 'does nothing, and a comment says so' : 'does nothing, or returns a constant',
      isAdmitted: isMarked,
    };
  return isMarked && RETURNS_PLAINLY.test(body)
    ? { reason: 'has a placeholder for a body, and a comment says so', isAdmitted: true }
    : undefined;
}

/** Without comments. A declaration that is not meant to have a body gives nothing. */
function bodyOf({ node, source }: Part): string | undefined {
  if (
    (node.type !== 'Function' && node.type !== 'Method') ||
    node.role === 'constructor' ||
    /\.pyi$|\.d\.[cm]?ts$/.test(node.path)
  )
    return undefined;
  const [code, bare] = [source.slice('code', node), source.slice('bare', node)];
  if (source.isPython) {
    if (/@(?:\w+\.)?(?:abstract\w+|overload)\b/.test(bare)) return undefined;
    const colon = outermost(bare, /:/g)[0];
    return colon === undefined ? undefined : code.slice(colon + 1).trim();
  }
  const end = bare.search(/\}[\s);,]*$/);
  const open = outermost(bare, /\{/g).at(-1);
  const arrow = outermost(bare, /=>/g)[0];
  if (
    arrow !== undefined &&
    /=\s*(?:async\s*)?[(<\w]/.test(bare.slice(0, arrow)) &&
    !/^\s*\{/.test(bare.slice(arrow + 2))
  )
    return code
      .slice(arrow + 2)
      .trim()
      .replace(/,$/, '');
  // The braces of a return type are no body.
  return open === undefined || end < 0 || /[:|&]\s*$/.test(bare.slice(0, open))
    ? undefined
    : code.slice(open + 1, end).trim();
}

/** Where a token stands outside all brackets. */
function outermost(bare: string, token: RegExp): number[] {
  const wanted = new Set([...bare.matchAll(token)].map(({ index }) => index));
  const found: number[] = [];
  for (let at = 0, depth = 0; at < bare.length; at++) {
    if (depth === 0 && wanted.has(at)) found.push(at);
    depth += '([{'.includes(bare[at]!) ? 1 : ')]}'.includes(bare[at]!) ? -1 : 0;
  }
  return found;
}
