import { qualifiedNameOfId } from '../../../contracts/graph.ts';
import type { Problem } from '../../../contracts/operations/alignment/check-alignment.ts';
import type { Edit } from '../../../graph/change/edits.ts';
import { covers, type Goal } from '../../../graph/intent/goal.ts';
import { idsOf } from './kinship.ts';
import { isChangelog, roleOf } from './roles.ts';
import { isNamedBy } from './scope.ts';

const KIND = String.raw`(?:(?:an?|the|new|old|unused|function|method|class|helper) )*`;
const NAME = String.raw`\x60?([\p{L}_$][\p{L}\p{N}_$.]*?)(?:\(\))?\x60?`;
/** A name that other words follow, as in "add `retry` support", may be a topic. */
const END = String.raw`(?=[.,;]?(?:$|\n)|[.,;] | (?:in|to|that|which|and|function|method|class)\b)`;
const BRINGS = new RegExp(
  String.raw`(?:^|\band |[.,;:] )(?:(?:add|create|implement|introduce) ${KIND}|rename \S+ to )${NAME}${END}`,
  'giu',
);
const ASKS_FOR_CODE = /^(?:implement|support|make|handle|feat|fix|let|allow|rename|refactor)\b/i;
const ABOUT_SUPPORT =
  /(?<!\b(?:and|with|plus) (?:\w+ ){0,2})\b(?:tests?|specs?|cover\w*|flak\w+|fixtures?|playgrounds?|doc(?:s|ument\w*)?|readme|changelog|guides?|typos?|explain|describe|mention)\b/i;

/** What the goal asks to bring in by name, and no changed file has. */
export function missingNames({ text, names }: Goal, edits: readonly Edit[]): Problem[] {
  const lettersOf = (words: string): string => words.replace(/[_-]/g, '').toLowerCase();
  const texts = edits
    .filter(({ path }) => !isSupport(path))
    .map(({ path, after, added }) => after?.source.code ?? `${path} ${added.join()}`);
  const has = (name: string): boolean =>
    [...new Set(texts), ...edits.map(({ path }) => (isSupport(path) ? '' : path))].some((each) =>
      lettersOf(each).includes(name),
    );
  if (texts.length === 0) return [];
  return [...text.split(/\n\s*\n/, 1)[0]!.matchAll(BRINGS)]
    .map(([, name]) => name!)
    .filter((name) => names.has(name) && !has(lettersOf(name.split('.').at(-1)!)))
    .map((name) => ({ kind: 'unmet', path: name, reason: 'is asked for by the goal, and no changed code has it' }));
}

/** What the goal rules out by a symbol's name or by kind, as in "without touching the tests". */
export function forbiddenEdits({ forbidden }: Goal, edits: readonly Edit[]): Edit[] {
  const isRuledOut = (id: string): boolean =>
    isNamedBy(forbidden, id) ||
    (!!qualifiedNameOfId(id)?.includes('.') && isRuledOut(id.slice(0, id.lastIndexOf('.'))));
  return edits.filter(
    (edit) =>
      (forbidden.roles.has(roleOf(edit.path)) && !isChangelog(edit.path)) ||
      (roleOf(edit.path) === 'code' && idsOf(edit).some(isRuledOut)),
  );
}

/** Tests and docs repeat a goal's words best of all, so they are tied even when the code that it asks for is missing. */
export function lacksCode(goal: Goal, tied: readonly Edit[]): boolean {
  const request = goal.text.split('\n', 1)[0]!;
  const isNamed = (path: string): boolean =>
    goal.paths.some((named) => named.role === 'required' && covers(named, path));
  return (
    tied.length > 0 &&
    tied.every(({ path }) => isSupport(path) && !isNamed(path)) &&
    !ABOUT_SUPPORT.test(request) &&
    !goal.callsFor.has('style') &&
    (ASKS_FOR_CODE.test(request) || goal.names.size > 0)
  );
}

function isSupport(path: string): boolean {
  return roleOf(path) === 'tests' || roleOf(path) === 'docs';
}
