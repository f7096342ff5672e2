import { type GraphNode, qualifiedNameOfId } from '../../contracts/graph.ts';
import type { Definition } from '../../contracts/operations/organisation/search-symbols.ts';
import type { Call } from '../answers/call.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { roleOf } from '../search/path-roles.ts';
import { inEach, type Member } from './members.ts';
import { folded, nameIndexesOf } from './names.ts';

const MOST_NEAR = 8;

export interface SymbolHit {
  member: Member;
  node: GraphNode;
  language: string;
  match: Definition['match'];
}

type Wanted = (hit: Pick<SymbolHit, 'node' | 'language'>) => boolean;

/** The definitions of a plain or qualified name, the likeliest first. When there are none, a few near matches. */
export async function symbolsNamed(
  call: Call,
  members: readonly Member[],
  text: string,
  isWanted: Wanted = () => true,
): Promise<SymbolHit[]> {
  const parts = partsOf(text);
  const last = parts.at(-1) ?? text;
  const indexes = await nameIndexesOf(call, members);
  // The title of a route is one name, whatever it holds.
  const spellings = indexes.flatMap(({ member, result }) =>
    distinct([last, text]).flatMap((each) => result.spellingsOf(each).map((name) => ({ member, name }))),
  );
  const named = (await nodesNamed(call, spellings)).filter(isWanted);
  const hits = named.flatMap((hit): SymbolHit[] => {
    const own = ownPartsOf(hit);
    if (hit.node.name === text || isNamedBy(own, parts)) return [{ ...hit, match: 'exact' }];
    const isAlike = folded(hit.node.name) === folded(text) || isNamedBy(own.map(folded), parts.map(folded));
    return isAlike ? [{ ...hit, match: 'spelling' }] : [];
  });
  if (hits.length > 0) return likeliestFirst(hits, ({ match }) => Number(match !== 'exact'));
  if (named.length > 0) return asNear(named, ({ node }) => Number(node.name !== last));

  const near = indexes
    .flatMap(({ member, result }) => result.near(last).map((each) => ({ member, ...each })))
    .filter(({ gap }) => gap > 0)
    .sort((a, b) => a.gap - b.gap || compareText(a.name, b.name))
    .slice(0, MOST_NEAR * 2);
  const gaps = new Map(near.map(({ name, gap }) => [name, gap]));
  return asNear((await nodesNamed(call, near)).filter(isWanted), ({ node }) => gaps.get(node.name)!);
}

async function nodesNamed(call: Call, wanted: { member: Member; name: string }[]): Promise<Omit<SymbolHit, 'match'>[]> {
  const byMember = groupBy(wanted, ({ member }) => member);
  const found = await inEach(call, [...byMember.keys()], async ({ graph, tree }, member) => {
    const nodes = await graph.nodesByName(distinct(byMember.get(member)!.map(({ name }) => name)));
    // A test titled after a function is no namesake of it.
    return nodes
      .filter(({ type, role }) => type !== 'File' && role !== 'test')
      .map((node) => ({ member, node, language: tree.file(node.path)!.language }));
  });
  return found.flatMap(({ result }) => result);
}

function partsOf(text: string): string[] {
  return text
    .replace(/\(\)$/, '')
    .replace(/\.\w+(?=::)/, '')
    .split(/[./\\:]+|(?<=\w)#/)
    .filter(Boolean);
}

/** The repository, the folders, the module, and what encloses the symbol. */
function ownPartsOf({ member, node }: Omit<SymbolHit, 'match'>): string[] {
  const qualified = qualifiedNameOfId(node.id)!.replace(/~\d+/g, '');
  const outer = `${member.repository.name}/${node.path.replace(/(\.d)?\.\w+$/, '')}/${qualified.slice(0, -node.name.length)}`;
  return [...outer.split(/[./]/).filter(Boolean), node.name];
}

/** Qualifiers may skip levels, since a package passes names on from the modules below it. */
function isNamedBy(own: readonly string[], parts: readonly string[]): boolean {
  if (own.at(-1) !== parts.at(-1)) return false;
  let at = 0;
  return parts.slice(0, -1).every((part) => (at = own.indexOf(part, at) + 1) > 0 && at < own.length);
}

function asNear(hits: Omit<SymbolHit, 'match'>[], gapOf: (hit: SymbolHit) => number): SymbolHit[] {
  const near = hits.map((hit): SymbolHit => ({ ...hit, match: 'near' }));
  return likeliestFirst(near, gapOf).slice(0, MOST_NEAR);
}

/** Product code before tests and examples, and what a module exports before its insides. */
function likeliestFirst(hits: SymbolHit[], distanceOf: (hit: SymbolHit) => number): SymbolHit[] {
  const rank = ({ name, path, type, parent, exported, role }: GraphNode): number =>
    ((roleOf(path)?.weight ?? 1) < 0.7 || role === 'test_support' ? 8 : 0) +
    (type === 'Property' ? 4 : 0) +
    (parent === path && exported && name[0] !== '_' ? 0 : type === 'Variable' ? 3 : 1);
  return hits
    .map((hit) => ({ hit, rank: distanceOf(hit) * 16 + rank(hit.node) }))
    .sort(
      ({ hit: a, rank: first }, { hit: b, rank: second }) =>
        first - second ||
        compareText(a.member.repository.name, b.member.repository.name) ||
        compareText(a.node.id, b.node.id),
    )
    .map(({ hit }) => hit);
}
