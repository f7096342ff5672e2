import { keyId, type Evidence, type GraphEdge } from '../../contracts/graph.ts';
import type { Finding } from './framework.ts';
import type { Place } from './values.ts';

/** A store indexes a key's id, and cannot index a long one. */
const LONGEST_NAME = 500;

/** Gathers one file's findings into one edge for each type, source and key. */
export class ContactEdges {
  private readonly edges = new Map<string, { edge: GraphEdge; details: Map<string, number> }>();

  add(findings: readonly Finding[], place: Place, evidence: Evidence): void {
    for (const { edge: type, type: keyType, name, detail, from = place.from, line = place.line } of findings) {
      if (!name || name.length > LONGEST_NAME) continue;
      const to = keyId(keyType, name);
      const key = `${type}\0${from}\0${to}`;
      let entry = this.edges.get(key);
      if (!entry) this.edges.set(key, (entry = { edge: { type, from, to, lines: [], evidence }, details: new Map() }));
      if (evidence === 'exact') entry.edge.evidence = evidence;
      entry.details.set(JSON.stringify({ line, ...detail }), line);
    }
  }

  finish(): GraphEdge[] {
    return [...this.edges.values()].map(({ edge, details }) => {
      const sorted = [...details].sort(([, first], [, second]) => first - second);
      const lines = [...new Set(sorted.map(([, line]) => line))];
      return { ...edge, lines, detail: `[${sorted.map(([json]) => json).join(',')}]` };
    });
  }
}
