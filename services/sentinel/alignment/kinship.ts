import { CODE_EDGE_TYPES, pathOfId } from '../../../contracts/graph.ts';
import { shortName } from '../../../contracts/operations/answer.ts';
import { wordsOf } from '../../../contracts/search-terms.ts';
import type { Comparison } from '../../../graph/change/comparison.ts';
import type { Edit } from '../../../graph/change/edits.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { moduleNameOf } from '../../../graph/tree.ts';
import { rarityOf } from './relevance.ts';
import { isLockfile, roleOf } from './roles.ts';

/** A word that two edits both bring in or take out ties them if it is at least this rare. */
const RARE = 0.55;
/** A call of a function that has more users says little, unless the call itself changed. */
const MOST_USERS = 8;
const MOST_WEIGHED_WORDS = 400;
/** Shorter lines, such as `return result`, are alike by chance. */
const SHORTEST_SHARED_LINE = 16;

const VERBS = {
  CALLS: ['calls', 'is called by'],
  REFERENCES: ['uses', 'is used by'],
  IMPORTS: ['imports', 'is imported by'],
  EXTENDS: ['extends', 'is extended by'],
  IMPLEMENTS: ['implements', 'is implemented by'],
  OVERRIDES: ['overrides', 'is overridden by'],
} as const;

/** Whatever ties one of these edits to the goal ties them all. */
export interface Bond {
  /** Ties pass from these, */
  from: Edit[];
  /** to these. */
  to: Edit[];
  reason(source: Edit, tied: Edit): string;
  /** It holds only while none of those is tied in another way. */
  isLastResort?: boolean;
}

/** How the edits of one change belong together, whatever its goal. */
export async function bondsAmong(comparison: Comparison, edits: readonly Edit[]): Promise<Bond[]> {
  return [
    ...(await byEdges(comparison, edits)),
    ...byNesting(edits),
    ...(await byWords(comparison, edits)),
    ...byTests(edits),
  ];
}

/** The words that only its added or only its removed lines have. */
export function newWordsOf({ added, removed }: Edit): string[] {
  const [news, olds] = [added, removed].map(
    (lines) => new Set(lines.join('\n').match(/[\p{L}_][\p{L}\p{N}_]{2,}(?:-[\p{L}\p{N}]+)*|(?<!\d)\d+\.\d+\.\d+/gu)),
  );
  return [...[...news!].filter((word) => !olds!.has(word)), ...[...olds!].filter((word) => !news!.has(word))];
}

export function idsOf({ before, after, id }: Edit): string[] {
  return distinct([before?.node.id ?? id, after?.node.id ?? id]);
}

async function byEdges({ before, after }: Comparison, edits: readonly Edit[]): Promise<Bond[]> {
  const byId = new Map(edits.flatMap((edit) => idsOf(edit).map((id) => [id, edit] as const)));
  const ids = [...byId.keys()];
  // Linking the other side is dear, and only what is gone has no edges on this one.
  const sides = edits.some(({ kind }) => kind === 'removed') ? [before, after] : [after];
  const edges = (await Promise.all(sides.map(({ graph }) => graph.edgesFrom(ids, CODE_EDGE_TYPES)))).flat();
  const users = groupBy(await after.graph.edgesTo(ids, ['CALLS', 'REFERENCES']), ({ to }) => to);
  const isSpecial = (id: string): boolean =>
    (users.get(id) ?? []).filter(({ from }) => roleOf(pathOfId(from)) === 'code').length <= MOST_USERS;
  const holderOf = (id: string): Edit | undefined =>
    byId.get(id) ?? byId.get(`${id}.constructor`) ?? byId.get(`${id}.__init__`);

  return edges.flatMap(({ type, from, to }): Bond[] => {
    const user = byId.get(from)!;
    // A field's edit is its holder's.
    const used = holderOf(to) ?? (to === pathOfId(to) ? undefined : byId.get(to.replace(/\.[^.:]*$/, '')));
    if (!used || used === user) return [];
    const name = to === pathOfId(to) ? moduleNameOf(to) : shortName(to).split('.').at(-1)!;
    const isInChangedLines = [...user.added, ...user.removed].some((line) => line.includes(name));
    const { type: usedType } = (used.after ?? used.before)?.node ?? {};
    // Half of a repository uses its main classes and types, for reasons that have nothing to do with this change.
    const runs =
      byId.has(to) && (usedType === 'Function' || usedType === 'Method') && type !== 'IMPORTS' && isSpecial(to);
    if (!isInChangedLines && !runs) return [];
    if (!byId.has(to) && !holderOf(to) && ![...used.added, ...used.removed].some((line) => line.includes(name)))
      return [];
    const [forward, backward] = VERBS[type as keyof typeof VERBS];
    const toUsed: Bond = { from: [user], to: [used], reason: () => `it ${backward} ${shortName(user.id)}` };
    // A change inside a function that everybody calls asks nothing of its callers.
    const isInnerChange = used.kind === 'changed' && used.before?.node.signature === used.after?.node.signature;
    if (isInnerChange && !isSpecial(to) && roleOf(user.path) === 'code') return [toUsed];
    return [{ from: [used], to: [user], reason: () => `it ${forward} ${shortName(used.id)}` }, toUsed];
  });
}

/** What comes, goes or moves as a whole is one thing. */
function byNesting(edits: readonly Edit[]): Bond[] {
  const whole = new Set(edits.filter(({ kind }) => kind !== 'changed').map(({ id }) => id));
  const outermostOf = ({ id, path }: Edit): string => {
    if (whole.has(path)) return path;
    const steps = id.slice(path.length).split('.');
    return steps.map((_, index) => path + steps.slice(0, index + 1).join('.')).find((each) => whole.has(each)) ?? id;
  };
  const nested = edits.filter(({ before, after }) => (after ?? before)?.node.type === 'Function');
  const functions = new Map(
    edits
      .filter((edit) => /^(?:Function|Method)$/.test((edit.after ?? edit.before)?.node.type ?? ''))
      .map((edit) => [edit.id, edit]),
  );
  return [
    ...[...groupBy(edits, outermostOf)].map(([id, group]) => ({
      from: group,
      to: group,
      reason: (source: Edit, edit: Edit) =>
        edit.id === id ? `it holds ${shortName(source.id)}` : `it is part of ${shortName(id)}`,
    })),
    ...nested.flatMap((edit) => {
      const outer = functions.get((edit.after ?? edit.before)!.node.parent!);
      return outer
        ? { from: [outer, edit], to: [outer, edit], reason: (source: Edit) => `it goes with ${shortName(source.id)}` }
        : [];
    }),
  ];
}

async function byWords({ after }: Comparison, all: readonly Edit[]): Promise<Bond[]> {
  const edits = all.filter(({ path }) => !isLockfile(path));
  const shared = (keysOf: (edit: Edit) => string[]): [string, Edit[]][] =>
    [
      ...groupBy(
        edits.flatMap((edit) => distinct(keysOf(edit)).map((key) => ({ key, edit }))),
        ({ key }) => key,
      ),
    ]
      .filter(([, group]) => group.length > 1)
      .map(([key, group]) => [key, group.map(({ edit }) => edit)]);

  const words = new Map(edits.map((edit) => [edit, newWordsOf(edit)]));
  const termOf = (word: string): string => {
    const [first] = wordsOf(word.replace(/[-.]/g, '_'));
    return first?.whole ?? first?.terms[0] ?? '';
  };
  // Plain words are shared by chance, in comments and prose above all.
  const names = shared((edit) =>
    words.get(edit)!.filter((word) => /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}|[^_][_.-][^_]/u.test(word)),
  )
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_WEIGHED_WORDS);
  const rarity = await rarityOf(
    after,
    names.map(([word]) => termOf(word)),
  );
  const lines = shared(({ added, removed }) =>
    [...added, ...removed]
      .map((line) => line.replace(/\s+/g, ''))
      .filter((line) => line.replace(/\W/g, '').length >= SHORTEST_SHARED_LINE && !/^(?:import|from|@)/.test(line)),
  );
  const alike = shared((edit) =>
    edit.kind === 'changed' && words.get(edit)!.length > 0 ? [words.get(edit)!.toSorted().join()] : [],
  );
  const bondOf = (group: Edit[], reason: Bond['reason']): Bond => ({ from: group, to: group, reason });
  // Tests share their set-up, whatever they are about.
  const isNoTest = ({ path }: Edit): boolean => roleOf(path) !== 'tests';
  const sameEdit = ({ id }: Edit): string => `it has the same edit as ${shortName(id)}`;
  return [
    ...names
      .filter(([word]) => rarity(termOf(word)) >= RARE)
      .map(([word, group]) => ({
        ...bondOf(group, ({ id }) => `it shares ${word} with ${shortName(id)}`),
        from: group.filter(isNoTest),
      })),
    ...alike.map(([, group]) => bondOf(group, sameEdit)),
    ...lines.map(([, group]) => ({ ...bondOf(group, sameEdit), from: group.filter(isNoTest) })),
  ];
}

/** A goal often tells of a symptom, which the new test names and the mended code does not. */
function byTests(edits: readonly Edit[]): Bond[] {
  const subjectOf = ({ path }: Edit): string =>
    moduleNameOf(path)
      .replace(/^tests?_|[._-](?:tests?|spec)(?:-d)?$/g, '')
      .replace(/[._-]/g, '')
      .toLowerCase();
  return [...groupBy(edits, subjectOf).values()].flatMap((group) => {
    const [tests, code] = (['tests', 'code'] as const).map((role) =>
      group.filter(({ path }) => roleOf(path) === role),
    ) as [Edit[], Edit[]];
    return [
      { from: code, to: tests, reason: ({ path }: Edit) => `it tests ${path}` },
      { from: tests, to: code, reason: ({ path }: Edit) => `it is tested by ${path}`, isLastResort: true },
    ];
  });
}
