import { SYMBOL_TYPES } from '../../../contracts/graph.ts';
import type { NodeDetails } from '../../../contracts/operations/browsing/get-node.ts';
import type { Input } from '../../api/operations.ts';

export type Kind = 'symbol' | 'file' | 'folder' | 'group' | 'package' | 'key';

/** What the inspector is about. */
export interface Subject extends NodeDetails {
  kind: Kind;
  repo: string | undefined;
  /** How other operations are told to mean it. With its slash, a folder is not taken for a symbol of that name. */
  target: string;
}

/** Enough for a screenful or two of any list. */
export const PAGE_BUDGET = 8000;

/** The reader asks in the same words, so the two share one answer. */
export function nodeInput(repo: string | undefined, id: string): Input<'get_node'> {
  return { repo, id, budget: 100_000 };
}

export function subjectOf(node: NodeDetails, repo: string | undefined): Subject {
  const kind = kindOf(node);
  return { ...node, kind, repo, target: kind === 'folder' ? `${node.id}/` : node.id };
}

function kindOf({ type }: NodeDetails): Kind {
  if (SYMBOL_TYPES.some((each) => each === type)) return 'symbol';
  const kinds: Partial<Record<NodeDetails['type'], Kind>> = {
    File: 'file',
    Directory: 'folder',
    Repo: 'folder',
    Package: 'package',
    System: 'group',
    Component: 'group',
    Feature: 'group',
  };
  return kinds[type] ?? 'key';
}
