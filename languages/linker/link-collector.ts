import { EXPORT_USES, PLATFORM_MODULE, type ExportDetail, type ExportUse } from '../../contracts/exports.ts';
import {
  ALIAS,
  type EdgeType,
  type Evidence,
  type GraphEdge,
  keyId,
  OWN_INSTANCE,
  RECEIVER_SEPARATOR,
  type UnresolvedSite,
} from '../../contracts/graph.ts';
import { listAt } from './list-at.ts';

/** Gathers one file's uses into one edge for each type, source and target. */
export class LinkCollector {
  readonly edges: GraphEdge[] = [];
  readonly unresolved: UnresolvedSite[] = [];
  private readonly edgesByEnds = new Map<string, Map<string, GraphEdge[]>>();
  private readonly unresolvedByEnds = new Map<string, Map<string, UnresolvedSite[]>>();
  /** By export name, then by user, then by line. */
  private readonly exportUses = new Map<string, Map<string, Map<number, ExportUse>>>();
  private readonly moduleImports: { from: string; name: string; line: number }[] = [];

  addEdge(type: EdgeType, from: string, to: string, line: number, evidence: Evidence, detail?: string): void {
    const siblings = listBetween(this.edgesByEnds, from, to);
    const edge = siblings.find((each) => each.type === type);
    if (edge) {
      addLine(edge.lines, line);
      if (evidence === 'exact') edge.evidence = evidence;
      edge.detail = type === 'IMPORTS' ? (edge.detail ?? detail) : detailOfBoth(edge.detail, detail);
    } else {
      siblings.push({ type, from, to, lines: [line], evidence, detail });
      this.edges.push(siblings.at(-1)!);
    }
  }

  /** Of several uses on one line, the most telling counts. A name that ends in a call or the like names nothing. */
  addExportUse(use: ExportUse, from: string, name: string, line: number): void {
    if (name.endsWith(')') || name.startsWith(PLATFORM_MODULE)) return;
    let users = this.exportUses.get(name);
    if (!users) this.exportUses.set(name, (users = new Map()));
    let lines = users.get(from);
    if (!lines) users.set(from, (lines = new Map()));
    const other = lines.get(line);
    if (!other || EXPORT_USES.indexOf(use) < EXPORT_USES.indexOf(other)) lines.set(line, use);
  }

  /** An import counts as a use of the module itself, unless the file turns out to use one of its exports. */
  addModuleImport(from: string, module: string, line: number): void {
    this.moduleImports.push({ from, name: `${module}#`, line });
  }

  /** The edges to exports. Call it once, when every use is in. */
  finishExports(): void {
    const used = new Set([...this.exportUses.keys()].map((name) => name.slice(0, name.lastIndexOf('#') + 1)));
    for (const { from, name, line } of this.moduleImports) {
      if (!used.has(name)) this.addExportUse('import', from, name, line);
    }
    for (const [name, users] of this.exportUses) {
      const to = keyId('Export', name);
      const evidence = name.includes('(') ? 'inferred' : 'exact';
      for (const [from, byLine] of users) {
        const lines = [...byLine.keys()].sort((left, right) => left - right);
        const uses = lines.map((line) => byLine.get(line)!);
        const detail: ExportDetail = { uses: uses.every((use) => use === uses[0]) ? [uses[0]!] : uses };
        this.edges.push({ type: 'CONSUMES', from, to, lines, evidence, detail: JSON.stringify(detail) });
      }
    }
  }

  addUnresolved(kind: UnresolvedSite['kind'], from: string, name: string, line: number): void {
    const siblings = listBetween(this.unresolvedByEnds, from, name);
    const site = siblings.find((each) => each.kind === kind);
    if (site) addLine(site.lines, line);
    else {
      siblings.push({ kind, name, from, lines: [line] });
      this.unresolved.push(siblings.at(-1)!);
    }
  }
}

/** An edge names its receivers only while it knows those of every line. */
function detailOfBoth(one: string | undefined, other: string | undefined): string | undefined {
  if (one === other) return one;
  if (one === ALIAS || other === ALIAS) return ALIAS;
  if (!one || !other || one === OWN_INSTANCE || other === OWN_INSTANCE) return undefined;
  return [...new Set([...one.split(RECEIVER_SEPARATOR), other])].sort().join(RECEIVER_SEPARATOR);
}

function listBetween<Item>(lists: Map<string, Map<string, Item[]>>, from: string, to: string): Item[] {
  let own = lists.get(from);
  if (!own) lists.set(from, (own = new Map()));
  return listAt(own, to);
}

function addLine(lines: number[], line: number): void {
  const before = lines.findLastIndex((each) => each <= line);
  if (lines[before] !== line) lines.splice(before + 1, 0, line);
}
