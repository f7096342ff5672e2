import type { Clause } from '../../../../contracts/decisions.ts';
import { KEY_EDGE_TYPES, keyOfId, pathOfId } from '../../../../contracts/graph.ts';
import type { Expectation } from '../../../../contracts/operations/evidence/shapes.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { compareText } from '../../../../graph/collections.ts';
import type { Connection, Group } from '../../../../graph/features/model.ts';
import { outcomeOf } from '../../../../graph/intent/checks.ts';
import type { PlacedDecision } from '../../../../graph/intent/decisions.ts';
import { edgesAcross } from '../../../../graph/intent/dependencies.ts';
import { placeOfGroup } from '../../../../graph/intent/groups.ts';
import type { FoundMention } from '../../../../graph/intent/mentions.ts';
import { intendedSteps, lackOf } from '../flows/intended.ts';
import { nodesOf, type Subject, subjectsOf } from '../subjects.ts';

type Finding = Pick<Expectation, 'outcome' | 'reason' | 'is_absent' | 'path' | 'line'>;

/** What is asked of a subject, each with what the code shows of it: decisions in force, then anchors. */
export async function expectationsOf(context: Context, subject: Subject): Promise<Expectation[]> {
  const expected: Expectation[] = [];
  for (const decision of subject.decisions) expected.push(...(await ofDecision(context, subject, decision)));
  const { group } = subject;
  if (!group) return expected;
  for (const connection of group.connects) {
    // What an agent or a model saved is a description of the code, and asks nothing of it.
    if (connection.source !== 'declared' && connection.source !== 'person') continue;
    expected.push({
      source: connection.source === 'declared' ? 'anchor' : 'saved',
      text: `It connects to ${oneLine(connection.name)}`,
      ...connection.place,
      ...(await ofConnection(context, subject, connection)),
    });
  }
  for (const member of group.missing) {
    expected.push({ source: 'saved', text: `It holds ${member}`, outcome: 'missing', reason: 'that is gone' });
  }
  const [anchor] = group.anchors;
  if (anchor && group.description?.source === 'declared') {
    const { path, line } = anchor;
    expected.push({ source: 'anchor', text: oneLine(group.description.text), outcome: 'prose', path, line });
  }
  return expected;
}

async function ofDecision(context: Context, subject: Subject, decision: PlacedDecision): Promise<Expectation[]> {
  const expected: Expectation[] = [];
  const add = (text: string, finding: Finding): void =>
    void expected.push({ source: 'decision', decision: decision.id, text: oneLine(text, 300), ...finding });

  add(decision.behaviour, { outcome: 'prose' });
  if (decision.feature && subject.files.length === 0)
    add(`There is a feature ${subject.name}`, absenceOf(context, decision));
  for (const { pin, state } of decision.governs) {
    if (state === 'gone') add(`It governs ${pin.id}`, { outcome: 'not_checked', reason: 'that is gone' });
  }
  for (const [index, { text, symbol, edges, outcome, reason, is_absent }] of (
    await intendedSteps(context, decision)
  ).entries()) {
    const edge = edges?.[0];
    const place = edge
      ? { path: pathOfId(edge.from), line: edge.lines[0] }
      : symbol?.now && { path: symbol.now.path, line: symbol.now.start };
    add(`Step ${index + 1}: ${text}`, { outcome, reason, is_absent, ...place });
  }
  for (const clause of [...decision.constraints, ...decision.prohibitions]) {
    const finding = await ofClause(context, subject, decision, clause);
    if (finding) add(clause.text, finding);
  }
  return expected;
}

function absenceOf({ tree }: Context, decision: PlacedDecision): Finding {
  const { paths } = decision.feature!.pin;
  if (paths.length === 0) return { ...lackOf(decision, []), reason: 'no code belongs to it' };
  const kept = paths.find((path) => tree.file(path));
  // Features can be regrouped while all their code stays.
  return kept
    ? { outcome: 'not_checked', reason: 'its files are now in other features', path: kept, line: 1 }
    : { outcome: 'broken', reason: 'it is gone' };
}

/** Nothing, when the decision is about several features and only others break this clause. */
async function ofClause(
  context: Context,
  subject: Subject,
  decision: PlacedDecision,
  { check }: Clause<FoundMention>,
): Promise<Finding | undefined> {
  if (!check) return { outcome: 'prose' };
  const { verdict, reason, places } = await outcomeOf(context, check);
  const found = { outcome: verdict, reason, ...places[0] };
  if (verdict !== 'broken' || check.kind === 'symbol_absent') return found;
  if (check.kind !== 'forbidden_dependency')
    return { ...found, ...lackOf(decision, 'symbol' in check ? [check.symbol] : [check.from, check.to]) };
  const edges = await edgesAcross(context, check.from.now!, check.to.now!);
  const own = edges.find(({ from }) => subject.holds(from));
  if (own) return { ...found, path: pathOfId(own.from), line: own.lines[0] };
  const others = (await subjectsOf(context)).filter(({ decisions }) => decisions.includes(decision));
  return edges.every(({ from }) => others.some(({ holds }) => holds(from))) ? undefined : found;
}

/** An anchor does not say which of the two depends on the other, nor how. */
async function ofConnection(context: Context, subject: Subject, { to }: Connection): Promise<Finding> {
  const other = (await subjectsOf(context)).find(({ id }) => id === to);
  if (!other) return { outcome: 'not_checked', reason: 'no one feature of this repository has that name' };
  if (other === subject) return { outcome: 'prose' };
  const [here, there] = [mentionOf(subject.group!), mentionOf(other.group!)];
  const outcomes = [
    await outcomeOf(context, { kind: 'required_dependency', from: here, to: there }),
    await outcomeOf(context, { kind: 'required_dependency', from: there, to: here }),
  ];
  const held = outcomes.find(({ verdict }) => verdict === 'holds');
  if (held) return { outcome: 'holds', reason: held.reason, ...held.places[0] };
  const [own, theirs] = await Promise.all([keysOf(context, subject), keysOf(context, other)]);
  const shared = own.find((key) => theirs.includes(key));
  if (shared) return { outcome: 'holds', reason: `both use ${keyOfId(shared)!.name}` };
  const doubt = outcomes.find(({ verdict }) => verdict === 'not_checked');
  if (doubt) return { outcome: 'not_checked', reason: doubt.reason };
  const reason = `no edge joins it to ${other.name}, in either direction`;
  return own.length > 0 && theirs.length > 0
    ? { outcome: 'not_checked', reason: `${reason}, but both use endpoints, topics or tables` }
    : { outcome: 'missing', reason };
}

function mentionOf(group: Group): FoundMention {
  return { name: group.name, state: 'present', now: placeOfGroup(group) };
}

/** The endpoints, topics and tables at which it meets other code. */
async function keysOf(context: Context, subject: Subject): Promise<string[]> {
  const ids = (await nodesOf(context, subject)).map(({ id }) => id);
  const edges = await context.graph.edgesFrom(ids, KEY_EDGE_TYPES);
  return edges
    .map(({ to }) => to)
    .filter((id) => ['Endpoint', 'Topic', 'Table'].includes(keyOfId(id)!.type))
    .sort(compareText);
}
