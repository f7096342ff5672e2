import type { ExportUse } from '../../contracts/exports.ts';
import { ALIAS, type EdgeType } from '../../contracts/graph.ts';
import type { FileLinks } from '../../contracts/store.ts';
import { Field, Flag, IMPORT_WIDTH, Kind, Meaning, Op, SITE_WIDTH, SiteKind, UNKNOWN } from '../facts/model.ts';
import type { Expression } from '../facts/model.ts';
import { typeOf } from './evaluate.ts';
import { LinkCollector } from './link-collector.ts';
import { HierarchyLinker } from './link-hierarchy.ts';
import { ImportLinker } from './link-imports.ts';
import { apparent } from './members.ts';
import { TOO_DEEP } from './memo.ts';
import { find, findType, withoutNarrowing } from './names.ts';
import { findCalled } from './nominal/overloads.ts';
import { originsOf } from './outside.ts';
import { NOT_LOADED } from './program.ts';
import type { SourceFile } from './source-file.ts';
import { receiverOf } from './receivers.ts';
import { ANY_MEANING, targetsOf } from './targets.ts';
import { implementationCalled } from './traits/calls.ts';
import { Tag, alternatives } from './types.ts';

const SITES: Readonly<Record<SiteKind, { edge: EdgeType; use: ExportUse; meanings: Meaning }>> = {
  [SiteKind.Call]: { edge: 'CALLS', use: 'call', meanings: Meaning.Value },
  [SiteKind.Invocation]: { edge: 'CALLS', use: 'call', meanings: Meaning.Value },
  [SiteKind.Import]: { edge: 'IMPORTS', use: 'import', meanings: Meaning.Namespace },
  [SiteKind.Delegation]: { edge: 'REFERENCES', use: 'reference', meanings: Meaning.Value },
  [SiteKind.Instantiation]: { edge: 'CALLS', use: 'call', meanings: Meaning.Type },
  [SiteKind.Inherits]: { edge: 'EXTENDS', use: 'subclass', meanings: Meaning.Type },
  [SiteKind.Reference]: { edge: 'REFERENCES', use: 'reference', meanings: Meaning.Value },
  [SiteKind.TypeReference]: { edge: 'REFERENCES', use: 'reference', meanings: Meaning.Type },
  [SiteKind.Mention]: { edge: 'IMPORTS', use: 'import', meanings: ANY_MEANING },
  [SiteKind.Alias]: { edge: 'REFERENCES', use: 'reference', meanings: Meaning.Value },
  [SiteKind.Extends]: { edge: 'EXTENDS', use: 'subclass', meanings: Meaning.Type },
  [SiteKind.Implements]: { edge: 'IMPLEMENTS', use: 'implementation', meanings: Meaning.Type },
};

/** Gives nothing when the facts of other files are needed first. The program then knows which. */
export function linkFile(file: SourceFile): FileLinks | undefined {
  return new FileLinker(file).link();
}

class FileLinker {
  private readonly links = new LinkCollector();
  private readonly ownerIds = new Map<number, string>();
  private isComplete = true;
  private readonly imports: ImportLinker;

  constructor(private readonly file: SourceFile) {
    this.imports = new ImportLinker(file, this.links);
  }

  link(): FileLinks | undefined {
    const { file, imports, links } = this;
    const { sites } = file.facts;
    const hierarchy = new HierarchyLinker(file, links);
    file.program.memo.beginTurn();
    for (let at = 0; at < file.facts.imports.length; at += IMPORT_WIDTH) this.attempt(() => imports.linkImport(at));
    for (let at = 0; at < sites.length; at += SITE_WIDTH) {
      if (!this.attempt(() => this.linkSite(at))) this.leaveUnresolved(at);
    }
    for (let index = 1; index < file.declarationCount; index++) {
      const isPartial = (file.field(index, Field.Flags) & Flag.Partial) !== 0;
      if (isPartial || file.field(index, Field.Bases) !== UNKNOWN) this.attempt(() => hierarchy.linkOverrides(index));
      const kind = file.field(index, Field.Kind);
      const isType = kind === Kind.Class || kind === Kind.Interface;
      if (isType && file.field(index, Field.Value) !== UNKNOWN)
        this.attempt(() => hierarchy.linkImplementations(index));
    }
    for (const at of imports.scopeImports) this.attempt(() => imports.linkScopeImport(at));
    // After the imports, since meeting an interface makes no use of its file.
    if (file.program.rules.structural) {
      for (let index = 1; index < file.declarationCount; index++) this.attempt(() => hierarchy.linkStructure(index));
      this.attempt(() => hierarchy.linkTwins());
    }
    if (!this.isComplete) return undefined;
    links.finishExports();
    const dependencies = file.program.memo.dependencies();
    return { path: file.path, edges: links.edges, unresolved: links.unresolved, dependencies };
  }

  /** Goes on after missing facts, so that one round learns of as many as it can. */
  private attempt(step: () => void): boolean {
    this.file.program.memo.beginSite();
    try {
      step();
      return true;
    } catch (error) {
      if (error === NOT_LOADED) this.isComplete = false;
      else if (error !== TOO_DEEP) throw error;
      return false;
    }
  }

  /** `Type(value)` is no call. */
  private converts(callee: Expression): boolean {
    const [found] = find(this.file, callee, Meaning.Value);
    const kind = found?.tag === Tag.Declarations ? found.declarations[0]!.kind : undefined;
    return kind === Kind.Class || kind === Kind.TypeAlias;
  }

  private linkSite(at: number): void {
    const { file, links } = this;
    const { sites } = file.facts;
    const line = sites[at + 2]!;
    const written = sites[at + 3]!;
    const kind: SiteKind =
      sites[at] === SiteKind.Inherits && this.isInterface(written) ? SiteKind.Implements : sites[at]!;
    if (kind === SiteKind.Import) return this.imports.linkPath(written, line);
    const isChosen = choosesOverload(kind);
    const expression = isChosen || file.op(written) === Op.Instance ? file.first(written) : written;
    const isUnnamed = kind === SiteKind.Instantiation && file.op(expression) === Op.ClassOf;
    if (isUnnamed || file.op(expression) === Op.Super) return this.linkClasses('CALLS', at, expression);
    const isConversion = kind === SiteKind.Call && file.program.rules.structural && this.converts(expression);
    const { edge, use, meanings } = SITES[isConversion ? SiteKind.Reference : kind];
    const target = kind === SiteKind.Call ? this.calledThrough(expression) : expression;
    const { nodes, origins, modules, isDoubtful } = targetsOf(
      file,
      target,
      meanings,
      isChosen ? (file.program.rules.traits ? implementationCalled : findCalled)(file, written) : undefined,
    );
    for (const { id, evidence, isOnlyPassed, found } of nodes) {
      const from = this.ownerId(at);
      // A symbol that mentions itself tells nobody anything, but recursion does.
      if (id === from && edge !== 'CALLS') continue;
      links.addEdge(
        isOnlyPassed ? 'REFERENCES' : edge,
        from,
        id,
        line,
        evidence,
        kind === SiteKind.Alias ? ALIAS : receiverOf(found, from),
      );
    }
    // A module that is called or extended is what its package assigns to `module.exports`.
    if (use === 'call' || use === 'subclass') for (const module of modules) origins.push(...originsOf(module));
    for (const origin of origins) links.addExportUse(use, this.ownerId(at), origin, line);
    if (isDoubtful) this.leaveUnresolved(at);
    // `cls()` names no class, and may make any subclass, so it only refers to the class that it is known to hold.
    if (kind === SiteKind.Call && !nodes.length && this.namesLocal(expression)) {
      this.linkClasses('REFERENCES', at, expression);
    }
  }

  /** The function in `f.call(…)`, and any other callee as it is. */
  private calledThrough(callee: Expression): Expression {
    const { file } = this;
    if (file.op(callee) !== Op.Member) return callee;
    if (!file.program.rules.callingMembers?.includes(file.text(file.second(callee)))) return callee;
    const object = typeOf(file, file.first(callee));
    return object.tag === Tag.Function && !object.declarations[0]!.hasMembers ? file.first(callee) : callee;
  }

  private isInterface(name: Expression): boolean {
    return findType(this.file, name).some(
      (each) => each.tag === Tag.Declarations && each.declarations[0]!.has(Flag.Interface),
    );
  }

  private namesLocal(expression: Expression): boolean {
    const op = this.file.op(withoutNarrowing(this.file, expression));
    return op === Op.Name || op === Op.Declared || op === Op.ClassOf;
  }

  private linkClasses(edge: EdgeType, at: number, expression: Expression): void {
    const { file } = this;
    const line = file.facts.sites[at + 2]!;
    for (const part of alternatives(typeOf(file, expression))) {
      if (edge === 'CALLS') {
        for (const origin of originsOf(part)) this.links.addExportUse('call', this.ownerId(at), origin, line);
      }
      const made = part.tag === Tag.ClassOf ? apparent(part.inner, file.program) : undefined;
      const id = made?.tag === Tag.Instance ? made.declaration.nodeId : undefined;
      const evidence = file.op(expression) === Op.Super ? 'exact' : 'inferred';
      if (id) this.links.addEdge(edge, this.ownerId(at), id, line, evidence);
    }
  }

  private leaveUnresolved(at: number): void {
    const { file } = this;
    const { sites } = file.facts;
    const name = this.nameOf(choosesOverload(sites[at]!) ? file.first(sites[at + 3]!) : sites[at + 3]!);
    const kind = SITES[sites[at] as SiteKind].edge === 'CALLS' ? 'call' : 'reference';
    if (name) this.links.addUnresolved(kind, this.ownerId(at), name, sites[at + 2]!);
  }

  /** The name that the target would have: for a renamed import or a variable that passes one along, the original. */
  private nameOf(written: Expression): string | undefined {
    const { file } = this;
    const expression = withoutNarrowing(file, file.op(written) === Op.Instance ? file.first(written) : written);
    switch (file.op(expression)) {
      case Op.Member:
        return file.text(file.second(expression));
      case Op.Unqualified:
        return this.nameOf(file.first(expression));
      case Op.Free:
        return file.text(file.first(expression));
      case Op.Name:
      case Op.Declared: {
        const { value, name } = file.declaration(file.first(expression));
        const original = file.op(value) === Op.Member ? file.text(file.second(value)) : name;
        return original === 'default' ? name : original;
      }
      default:
        return undefined;
    }
  }

  private ownerId(at: number): string {
    const symbolText = this.file.facts.sites[at + 1]!;
    let id = this.ownerIds.get(symbolText);
    if (id === undefined) this.ownerIds.set(symbolText, (id = this.file.nodeId(symbolText)));
    return id;
  }
}

function choosesOverload(kind: SiteKind): boolean {
  return kind === SiteKind.Invocation || kind === SiteKind.Delegation;
}
