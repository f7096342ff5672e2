import { type GraphNode, pathOfId } from '../../contracts/graph.ts';
import { groupBy } from '../collections.ts';
import type { NodeMatch } from './node-scores.ts';

/** What is said of a file is mostly true of one of its symbols too, which is the more useful hit. */
const WHOLE_FILE_WEIGHT = 0.5;

/** Evidence for a file or symbol that its own words do not give. */
export interface Lift {
  id: string;
  source: 'mention' | 'anchor' | 'summary' | 'semantic';
  score: number;
}

/** The lifts of one search, by file. */
export class Lifts {
  private readonly byPath: Map<string, Lift[]>;

  constructor(lifts: readonly Lift[]) {
    this.byPath = groupBy(lifts, ({ id }) => pathOfId(id));
  }

  get paths(): string[] {
    return [...this.byPath.keys()];
  }

  /** The best of each source counts, so a large file gains nothing by its size. */
  ofFile(path: string): number {
    const bySource = groupBy(this.byPath.get(path) ?? [], ({ source }) => source);
    return [...bySource.values()].reduce((sum, lifts) => sum + Math.max(...lifts.map(({ score }) => score)), 0);
  }

  /** What lifted a hit: its own lifts, and those of its file's node. */
  sourcesOf(id: string): Lift['source'][] {
    const path = pathOfId(id);
    const lifts = (this.byPath.get(path) ?? []).filter((lift) => lift.id === id || lift.id === path);
    return [...new Set(lifts.map(({ source }) => source))];
  }

  /** A file's matches with its lifted nodes among them, in no order. */
  addTo(matches: readonly NodeMatch[], nodes: readonly GraphNode[]): readonly NodeMatch[] {
    const lifts = this.byPath.get(nodes[0]!.path);
    if (!lifts) return matches;
    const byId = groupBy(lifts, ({ id }) => id);
    const lifted = new Map(matches.map((match) => [match.node, match]));
    for (const node of nodes) {
      for (const { score } of byId.get(node.id) ?? []) {
        const match = lifted.get(node) ?? { node, score: 0, inName: 0, inText: 0 };
        lifted.set(node, { ...match, score: match.score + score * (node.type === 'File' ? WHOLE_FILE_WEIGHT : 1) });
      }
    }
    return [...lifted.values()];
  }
}
