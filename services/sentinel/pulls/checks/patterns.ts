import { type GraphEdge, type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import { shortName } from '../../../../contracts/operations/answer.ts';
import { duplicatesOf } from '../../../../graph/analysis/duplicates.ts';
import { familyOf } from '../../../../graph/answers/blind-spots.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { changedLinesOf } from '../../../../graph/change/patches.ts';
import { distinct } from '../../../../graph/collections.ts';
import { historyOf } from '../../../../graph/history/history.ts';
import { isFunction, nodeMap } from '../../../../graph/nodes.ts';
import { conceptsOf } from '../../../../graph/search/concepts.ts';
import { standingOf } from '../../../../graph/search/standing.ts';
import { roleOf } from '../../alignment/roles.ts';
import { byQuery } from '../../rules/precedents.ts';
import { earlierChanges } from '../risk/past.ts';
import type { Draft, Outcome, Subject } from '../subject.ts';

const MOST_LOOKED_UP = 20;
/** Of the last changes to a file, a partner was in nearly all. */
const HABIT = { recent: 12, least: 5, share: 0.8, mostFiles: 20 };

/** Holds new code against what the repository already has. Each remark cites its precedent. */
export async function patternsIn(subject: Subject): Promise<Outcome> {
  const added = subject.edits.flatMap(({ kind, after, path }) =>
    kind === 'added' && after && isFunction(after.node) && subject.isProduct(path) ? after.node : [],
  );
  const copies = await copiesAmong(subject, added);
  const originals = added.filter(
    ({ path, start, parent }) => parent === path && !copies.some((copy) => copy.path === path && copy.line === start),
  );
  const habits = await missingPartners(subject);
  return {
    remarks: [
      ...copies,
      ...(await precedentsOf(subject, originals.slice(0, MOST_LOOKED_UP))),
      ...(await retiredUses(subject)),
      ...habits.remarks,
    ],
    gap:
      originals.length > MOST_LOOKED_UP
        ? `precedents were sought for only ${MOST_LOOKED_UP} new functions`
        : habits.gap,
  };
}

async function copiesAmong({ comparison: { after } }: Subject, added: readonly GraphNode[]): Promise<Draft[]> {
  if (added.length === 0) return [];
  const ids = new Set(added.map(({ id }) => id));
  return (await duplicatesOf(after)).flatMap(({ copies, lines }) => {
    const original = copies.find(({ id }) => !ids.has(id)) ?? copies[0]!;
    return copies
      .filter((copy) => ids.has(copy.id) && copy !== original)
      .map(({ id, path, start }): Draft => ({
        kind: 'duplicate',
        severity: 'low',
        path,
        line: start,
        message: `${shortName(id)} repeats the ${lines} lines of ${shortName(original.id)} at ${original.path}:${original.start}.`,
      }));
  });
}

/** A function of the same words elsewhere. A name that many files have is a convention, and no sign of a repeat. */
async function precedentsOf(
  { comparison: { before, after }, isProduct }: Subject,
  added: GraphNode[],
): Promise<Draft[]> {
  const wordsOf = ({ name }: GraphNode): string[] =>
    conceptsOf(name).flatMap(({ isCompound, label }) => (isCompound ? [] : label));
  const keyOf = (node: GraphNode): string => wordsOf(node).sort().join(' ').toLowerCase();
  const drafts: Draft[] = [];
  for (const node of added.filter((each) => wordsOf(each).length > 1 && /^[\w$]+$/.test(each.name))) {
    const files = before.tree.files.filter(
      ({ path }) => path !== node.path && isProduct(path) && familyOf(path) === familyOf(node.path),
    );
    const { precedents } = await byQuery(before, wordsOf(node).join(' '), [files]);
    const alike = precedents.flatMap(({ symbol }) =>
      symbol && isFunction(symbol) && symbol.parent === symbol.path && keyOf(symbol) === keyOf(node) ? symbol.id : [],
    );
    const [only, second] = await after.graph.nodesById(alike);
    if (
      !only ||
      second ||
      (await after.graph.edgesFrom([node.id, only.id], ['CALLS'])).some(({ to }) => to === only.id || to === node.id)
    )
      continue;
    const message = `${node.name} is new, and ${only.path}:${only.start} has ${only.name} already. Only the names match, so see whether it does the same.`;
    drafts.push({ kind: 'precedent', severity: 'low', path: node.path, line: node.start, message });
  }
  return drafts;
}

async function retiredUses({ judged: { before, after }, edits, isProduct }: Subject): Promise<Draft[]> {
  const parts = edits.filter(({ path }) => isProduct(path));
  const usesOn = (side: 'before' | 'after'): Promise<GraphEdge[]> =>
    ({ before, after })[side].graph.edgesFrom(
      parts.flatMap((edit) => edit[side]?.node.id ?? []),
      ['CALLS', 'EXTENDS', 'IMPLEMENTS'],
    );
  const [olds, news, standing] = await Promise.all([usesOn('before'), usesOn('after'), standingOf(before)]);
  const known = new Set(olds.map(({ to }) => to));
  const fresh = news.filter(({ from, to }) => !known.has(to) && pathOfId(from) !== pathOfId(to));
  const nodes = await nodeMap(after.graph, distinct(fresh.flatMap(({ from, to }) => [from, to])));
  return fresh.flatMap(({ from, to, lines }): Draft[] => {
    const [user, used] = [nodes.get(from), nodes.get(to)];
    if (
      !user ||
      !used ||
      !standing.whyRetired(used) ||
      standing.whyRetired(user) ||
      user.marks?.deprecated !== undefined
    )
      return [];
    const changed = changedLinesOf(parts.find((edit) => edit.after?.node.id === from)!.file.patch, 'new');
    const line = lines.find((each) => changed.includes(each));
    const advice = oneLine(used.marks?.deprecated ?? '');
    const message = `It starts to use ${shortName(to)}, which is deprecated at ${used.path}:${used.start}.${advice && ` ${advice}`}`;
    return line ? [{ kind: 'deprecated', severity: 'medium', path: user.path, line, message }] : [];
  });
}

async function missingPartners(subject: Subject): Promise<Outcome> {
  const { context, comparison, edits, isProduct } = subject;
  const paths = distinct(
    edits.flatMap(({ file: { patch } }) => (patch.from && patch.to && isProduct(patch.to) ? patch.to : [])),
  );
  if (paths.length === 0) return { remarks: [] };
  const history = await historyOf(context);
  const touched = new Set(comparison.files.flatMap(({ patch }) => [patch.from, patch.to]));
  const remarks = history.coChanges().flatMap(({ a, b }): Draft[] => {
    const [path, partner] = paths.includes(a) ? [a, b] : [b, a];
    // Tests are the matter of the risk, and a change that needs no word in the docs is common.
    if (!paths.includes(path) || touched.has(partner) || roleOf(partner) !== 'code') return [];
    const recent = earlierChanges(subject, history, path)
      .filter(({ fileCount }) => fileCount <= HABIT.mostFiles)
      .slice(0, HABIT.recent);
    const together = recent.filter((commit) => history.files.get(partner)!.changes.includes(commit));
    if (together.length < Math.max(HABIT.least, recent.length * HABIT.share)) return [];
    const message = `${partner} changed in ${together.length} of the last ${recent.length} commits to this file, lately in ${together[0]!.id.slice(0, 10)}, and not in this change.`;
    return [{ kind: 'co-change', severity: 'low', path, message }];
  });
  const isBlind = history.gaps.some(({ kind }) => kind !== 'limit' && kind !== 'partial');
  return { remarks, gap: isBlind ? 'files that change together are known only from a whole history' : undefined };
}
