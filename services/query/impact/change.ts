import { CodeatlasError } from '../../../contracts/errors.ts';
import type { GraphNode } from '../../../contracts/graph.ts';
import { counted, nodeLabel } from '../../../contracts/operations/answer.ts';
import type { getImpact } from '../../../contracts/operations/get-impact.ts';
import type { Reach } from '../../../graph/impact.ts';
import { lookUp, type TargetKind } from '../../../graph/lookup.ts';
import { withContents } from '../../../graph/nodes.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { hasContent } from '../../../graph/tree.ts';
import { isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { listNote, oneLine } from '../../../graph/answers/views.ts';
import { keyLabel } from '../../../contracts/operations/impact-keys.ts';
import { keysNamed, type NamedKey } from './key-target.ts';
import { targetOfKey } from '../organisation/consumers/key-names.ts';
import { atHandlers, startAt, touchedOf } from './touched.ts';
import type { ChangedFile } from '../../../graph/overlay/overlay.ts';

export const MAX_CHANGED_FILES = 2000;
const TOPIC_HITS = 5;
/** A weak hit can have more users than all the good ones, so a hit needs this share of the best score. */
const TOPIC_SHARE = 0.5;
const KINDS: TargetKind[] = ['symbol', 'file', 'folder'];

/** What an impact question takes to have changed. */
export interface Change {
  subject: string;
  /** The symbol or file that the caller named. */
  target?: GraphNode;
  nodes: GraphNode[];
  /** The starting points to show, when the caller did not name them. */
  listed: (GraphNode & { removed?: boolean })[];
  /** Users that no edge into `nodes` shows: those of what was removed, or of a key. */
  users: Reach[];
  removed?: GraphNode[];
  /** Of a diff that the index already holds: its files as they were. */
  before?: ChangedFile[];
  /** Of a diff, by path. */
  lines?: Map<string, number[]>;
  /** The key that the caller named, and this repository's contacts with it. */
  key?: NamedKey;
  notes: string[];
}

export async function changeOf(
  context: Context,
  { target, diff, base, profile }: InputOf<typeof getImpact>,
): Promise<Change> {
  if ([target, diff, base].filter((given) => given !== undefined).length > 1) {
    throw new CodeatlasError('invalid_input', 'get_impact: give only one of target, diff and base.');
  }
  if (target === undefined) {
    const { changeOfDiff } = await import('./diff.ts');
    if (diff !== undefined) return changeOfDiff(context, diff, 'the diff');
    const text = await context.call.bus.request('ingest.diff', { repository: context.repository, base });
    return changeOfDiff(
      context,
      text,
      `the ${context.repository.isRemote ? 'indexed commit' : 'working tree'}'s changes against ${oneLine(base ?? 'HEAD')}`,
    );
  }
  const keys = await keysNamed(context, target, profile);
  const [key] = keys;
  if (key) {
    const isKey = key.isPreferred || (await lookUp(context, target, KINDS)).length === 0;
    const change = isKey ? await changeOfKey(context, key) : await changeOfTarget(context, target);
    const others = keys.slice(Number(isKey)).filter(({ contacts }) => contacts.length > 0);
    return { ...change, notes: listNote('Keys of the same name, to ask for apart', others.map(targetOfKey)) };
  }
  const isTopic = /\s/.test(target) && !target.includes('::') && (await lookUp(context, target, KINDS)).length === 0;
  return (isTopic && (await changeOfTopic(context, target))) || changeOfTarget(context, target);
}

async function changeOfKey({ graph }: Context, key: NamedKey): Promise<Change> {
  const users = await atHandlers(
    graph,
    key.contacts.map((contact) => startAt(touchedOf(contact))),
  );
  return { subject: `the ${oneLine(keyLabel(key))}`, nodes: [], listed: [], users, key, notes: [] };
}

async function changeOfTarget(context: Context, text: string): Promise<Change> {
  let node: GraphNode;
  try {
    node = await requireTarget(context, text, KINDS);
  } catch (error) {
    const isUnknown = error instanceof TargetMissed && error.miss.reason !== 'ambiguous';
    const removal = isUnknown && (await (await import('./removed-target.ts')).changeOfRemoved(context, text));
    if (removal) return removal;
    throw error;
  }
  const rest = { listed: [], users: [], notes: [] };
  if (node.type !== 'Directory')
    return { subject: nodeLabel(node), target: node, nodes: await withContents(context.graph, node), ...rest };

  const paths = context.tree
    .under(node.path)
    .filter(hasContent)
    .map((file) => file.path);
  if (paths.length > MAX_CHANGED_FILES) {
    throw new CodeatlasError(
      'limit_exceeded',
      `${node.path} holds ${paths.length} files, and get_impact starts from at most ${MAX_CHANGED_FILES}.`,
    );
  }
  return {
    subject: `${node.path}/ (${counted(paths.length, 'file')})`,
    nodes: await context.graph.nodesInFiles(paths),
    ...rest,
  };
}

async function changeOfTopic({ graph }: Context, topic: string): Promise<Change | undefined> {
  const { search } = await import('../../../graph/search/search.ts');
  const { hits } = await search(graph, topic, {
    limit: TOPIC_HITS,
    includes: (path) => isSource(path) && !isTestPath(path),
  });
  if (hits.length === 0) return undefined;
  const listed = hits.filter(({ score }) => score >= hits[0]!.score * TOPIC_SHARE).map((hit) => hit.node);
  const nodes = (await Promise.all(listed.map((node) => withContents(graph, node)))).flat();
  return {
    subject: `the topic ${JSON.stringify(oneLine(topic))}`,
    nodes: [...new Map(nodes.map((node) => [node.id, node])).values()],
    listed,
    users: [],
    notes: ['The starting points are the best search hits, which is a guess. Name a symbol or file to be exact.'],
  };
}
