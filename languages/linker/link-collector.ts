import type { EdgeType, Evidence, GraphEdge, UnresolvedSite } from '../../contracts/graph.ts';
import { listAt } from './list-at.ts';

/** Gathers one file's uses into one edge for each type, source and target. */
export class LinkCollector {
  readonly edges: GraphEdge[] = [];
  readonly unresolved: UnresolvedSite[] = [];
  private readonly edgesByTarget = new Map<string, GraphEdge[]>();
  private readonly unresolvedByName = new Map<string, UnresolvedSite[]>();

  addEdge(type: EdgeType, from: string, to: string, line: number, evidence: Evidence, detail?: string): void {
    const siblings = listAt(this.edgesByTarget, to);
    const edge = siblings.findLast((each) => each.from === from && each.type === type);
    if (edge) {
      addLine(edge.lines, line);
      if (evidence === 'exact') edge.evidence = evidence;
      edge.detail ??= detail;
    } else {
      siblings.push({ type, from, to, lines: [line], evidence, detail });
      this.edges.push(siblings.at(-1)!);
    }
  }

  addUnresolved(kind: UnresolvedSite['kind'], from: string, name: string, line: number): void {
    const siblings = listAt(this.unresolvedByName, name);
    const site = siblings.findLast((each) => each.from === from && each.kind === kind);
    if (site) addLine(site.lines, line);
    else {
      siblings.push({ kind, name, from, lines: [line] });
      this.unresolved.push(siblings.at(-1)!);
    }
  }
}

function addLine(lines: number[], line: number): void {
  const before = lines.findLastIndex((each) => each <= line);
  if (lines[before] !== line) lines.splice(before + 1, 0, line);
}
