import type { ExportUse } from '../../contracts/exports.ts';
import { ALIAS, packageId, pathOfId, possibleOverride, type EdgeType } from '../../contracts/graph.ts';
import type { FileLinks } from '../../contracts/store.ts';
import { Field, Flag, IMPORT_WIDTH, Kind, Meaning, Op, SITE_WIDTH, SiteKind, UNKNOWN } from '../facts/model.ts';
import type { Expression } from '../facts/model.ts';
import type { ModuleTarget } from '../language.ts';
import { basesOf, canonical } from './ancestry.ts';
import { typeOf } from './evaluate.ts';
import { LinkCollector } from './link-collector.ts';
import { apparent, lookUp } from './members.ts';
import { TOO_DEEP } from './memo.ts';
import { importedModule, moduleMember } from './modules.ts';
import { find, findType, withoutNarrowing } from './names.ts';
import { CALLED, findCalled, overriddenBy } from './nominal/overloads.ts';
import { originsOf } from './outside.ts';
import { partsOf } from './parts.ts';
import { NOT_LOADED } from './program.ts';
import { filesByScope, filesUsedIn, hiddenFunctionsOf } from './scopes.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { implementationsIn, interfacesMetBy } from './structural.ts';
import { ANY_MEANING, targetsOf } from './targets.ts';
import { implementationCalled } from './traits/calls.ts';
import { Tag, alternatives, classOf, type Module, type Type } from './types.ts';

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
  /** The files that its edges end in, by scope, once every site is linked. */
  private usedPaths: Map<string, string[]> | undefined;
  private readonly scopeImports: number[] = [];

  constructor(private readonly file: SourceFile) {}

  link(): FileLinks | undefined {
    const { file, links } = this;
    const { imports, sites } = file.facts;
    file.program.memo.beginTurn();
    for (let at = 0; at < imports.length; at += IMPORT_WIDTH) this.attempt(this.linkImport, at);
    for (let at = 0; at < sites.length; at += SITE_WIDTH) {
      if (!this.attempt(this.linkSite, at)) this.leaveUnresolved(at);
    }
    for (let index = 1; index < file.declarationCount; index++) {
      const isPartial = (file.field(index, Field.Flags) & Flag.Partial) !== 0;
      if (isPartial || file.field(index, Field.Bases) !== UNKNOWN) this.attempt(this.linkOverrides, index);
      const kind = file.field(index, Field.Kind);
      const isType = kind === Kind.Class || kind === Kind.Interface;
      if (isType && file.field(index, Field.Value) !== UNKNOWN) this.attempt(this.linkImplementations, index);
    }
    for (const at of this.scopeImports) this.attempt(this.linkScopeImport, at);
    // After the imports, since meeting an interface makes no use of its file.
    if (file.program.rules.structural) {
      for (let index = 1; index < file.declarationCount; index++) this.attempt(this.linkStructure, index);
      this.attempt(this.linkTwins, 0);
    }
    if (!this.isComplete) return undefined;
    links.finishExports();
    const dependencies = file.program.memo.dependencies();
    return { path: file.path, edges: links.edges, unresolved: links.unresolved, dependencies };
  }

  /** Goes on after missing facts, so that one round learns of as many as it can. */
  private attempt(step: (this: FileLinker, at: number) => void, at: number): boolean {
    this.file.program.memo.beginSite();
    try {
      step.call(this, at);
      return true;
    } catch (error) {
      if (error === NOT_LOADED) this.isComplete = false;
      else if (error !== TOO_DEEP) throw error;
      return false;
    }
  }

  private linkImport(at: number): void {
    const { file } = this;
    const { imports } = file.facts;
    const line = imports[at + 1]!;
    if (!line) return;
    const specifier = file.text(imports[at]!);
    const target = this.moduleTakenFrom(importedModule(file, at), file.text(imports[at + 2]!))?.target;
    if (target?.kind === 'scope') this.scopeImports.push(at);
    else this.linkModule(target, specifier, line);
  }

  /** The import leads to the last module on its path that is a file or a package. */
  private linkPath(keyword: Expression, line: number): void {
    const { file } = this;
    const specifier = file.text(file.second(keyword));
    let isBroken = true;
    for (let path = file.first(keyword); ; path = file.first(path)) {
      path = withoutNarrowing(file, path);
      const targets = find(file, path, Meaning.Namespace).flatMap((each) =>
        each.tag === Tag.Module ? each.target : [],
      );
      for (const target of targets) this.linkModule(target, specifier, line);
      if (targets.some(({ kind }) => kind !== 'scope')) return;
      isBroken &&= !find(file, path, ANY_MEANING).some(({ tag }) => tag !== Tag.Unknown);
      if (file.op(path) !== Op.Member) break;
    }
    if (isBroken) this.linkModule(undefined, specifier, line);
  }

  private linkModule(target: ModuleTarget | undefined, specifier: string, line: number): void {
    const { file, links } = this;
    if (target?.kind === 'package') {
      links.addEdge('IMPORTS', file.path, packageId(target.name), line, 'exact', specifier);
      if (target.module) links.addModuleImport(file.path, target.module, line);
    } else if (target?.kind === 'file' && file.program.tree.hasNode(target.path)) {
      if (target.path !== file.path) links.addEdge('IMPORTS', file.path, target.path, line, 'exact', specifier);
    } else if (!target || target.kind === 'file') links.addUnresolved('import', file.path, specifier, line);
  }

  /** A shared scope has no node, so its import leads to those of its files that are used. */
  private linkScopeImport(at: number): void {
    const { file, links } = this;
    const { imports } = file.facts;
    const { target } = importedModule(file, at)!;
    if (target.kind !== 'scope') return;
    this.usedPaths ??= filesByScope(
      file.program,
      [...new Set(links.edges.map(({ to }) => pathOfId(to)))].filter((path) => file.program.owns(path)),
    );
    const paths = filesUsedIn(file.program, target, this.usedPaths).filter((path) => path !== file.path);
    const [specifier, line] = [file.text(imports[at]!), imports[at + 1]!];
    for (const path of paths) links.addEdge('IMPORTS', file.path, path, line, 'exact', specifier);
    if (!paths.length && target.beyond)
      links.addEdge('IMPORTS', file.path, packageId(target.beyond.name), line, 'exact', specifier);
  }

  /** An edge belongs to the file of its source, so a type speaks for the blocks that attach to it, wherever they are. */
  private linkImplementations(index: number): void {
    const type = this.file.declaration(index);
    const from = type.nodeId;
    if (!from) return;
    for (const block of partsOf(type).filter(({ kind }) => kind === Kind.Extension)) {
      const line = block.file === this.file ? block.line : type.line;
      for (const base of block.bases) {
        const { nodes, origins } = targetsOf(block.file, block.file.first(base), Meaning.Type);
        for (const { id, evidence } of nodes) this.links.addEdge('IMPLEMENTS', from, id, line, evidence);
        for (const origin of origins) this.links.addExportUse('implementation', from, origin, line);
      }
    }
  }

  private linkStructure(index: number): void {
    const { file, links } = this;
    const kind = file.field(index, Field.Kind);
    if (kind === Kind.Extension) {
      for (const { method, met, isCertain } of implementationsIn(file.declaration(index))) {
        if (!met.nodeId) continue;
        if (isCertain) links.addEdge('OVERRIDES', method.nodeId!, met.nodeId, method.line, 'inferred');
        else links.addUnresolved('reference', method.nodeId!, possibleOverride(met.name), method.line);
      }
    } else if (kind === Kind.Class && file.field(index, Field.Symbol)) {
      const type = file.declaration(index);
      for (const { met, isCertain } of interfacesMetBy(type)) {
        if (!met.nodeId) continue;
        if (isCertain) links.addEdge('IMPLEMENTS', type.nodeId!, met.nodeId, type.line, 'inferred');
        else links.addUnresolved('reference', type.nodeId!, met.name, type.line);
      }
    }
  }

  /** Calls end at the twin of the default build, and in another build they reach this one. */
  private linkTwins(): void {
    for (const [own, shown] of hiddenFunctionsOf(this.file)) {
      this.links.addEdge('OVERRIDES', own.nodeId!, shown.nodeId!, own.line, 'exact');
    }
  }

  /** `Type(value)` is no call. */
  private converts(callee: Expression): boolean {
    const [found] = find(this.file, callee, Meaning.Value);
    const kind = found?.tag === Tag.Declarations ? found.declarations[0]!.kind : undefined;
    return kind === Kind.Class || kind === Kind.TypeAlias;
  }

  /** `from package import name` imports a submodule, unless the package gives that name to something else. */
  private moduleTakenFrom(module: Module | undefined, name: string): Module | undefined {
    if (!module || !name || module.target.kind === 'package') return module;
    const submodule = module.program.resolver.submodule?.(module.target, name);
    const candidate = submodule && module.program.module(submodule);
    return candidate && moduleMember(module, name, Meaning.Value).includes(candidate) ? candidate : module;
  }

  private linkSite(at: number): void {
    const { file, links } = this;
    const { sites } = file.facts;
    const line = sites[at + 2]!;
    const written = sites[at + 3]!;
    const kind: SiteKind =
      sites[at] === SiteKind.Inherits && this.isInterface(written) ? SiteKind.Implements : sites[at]!;
    if (kind === SiteKind.Import) return this.linkPath(written, line);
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
    for (const { id, evidence, isOnlyPassed } of nodes) {
      const from = this.ownerId(at);
      // A symbol that mentions itself tells nobody anything, but recursion does.
      if (id === from && edge !== 'CALLS') continue;
      links.addEdge(
        isOnlyPassed ? 'REFERENCES' : edge,
        from,
        id,
        line,
        evidence,
        kind === SiteKind.Alias ? ALIAS : undefined,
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

  private linkOverrides(index: number): void {
    const { file } = this;
    const declaration = file.declaration(index);
    const bases = basesOf(canonical(declaration));
    for (const member of file.declarationsIn(file.field(index, Field.Members))) {
      const from = member.nodeId;
      if (!from || !this.canOverride(member)) continue;
      const { nominal } = file.program.rules;
      if (nominal && (member.kind === Kind.Function || nominal.methodsStandApart)) {
        this.linkOverriddenOverload(member, from, bases);
        continue;
      }
      if (nominal && member.has(Flag.Static)) continue;
      const meanings = file.program.rules.traits && member.kind === Kind.Function ? CALLED : Meaning.Value;
      for (const base of bases) {
        const side = member.has(Flag.Static) ? classOf(base) : base;
        for (const found of lookUp(side, member.name, meanings, file.program)) {
          for (const origin of originsOf(found)) this.links.addExportUse('override', from, origin, member.line);
          const overridden =
            found.tag === Tag.Declarations ? found.declarations.find((each) => each.nodeId) : undefined;
          if (!overridden || overridden.has(Flag.Private) || overridden.nodeId === from) continue;
          this.links.addEdge('OVERRIDES', from, overridden.nodeId!, member.line, 'exact');
        }
      }
    }
  }

  private linkOverriddenOverload(member: Declaration, from: string, bases: readonly Type[]): void {
    if (member.kind !== Kind.Function || member.has(Flag.Static)) return;
    for (const base of bases) {
      const found = lookUp(base, member.name, CALLED, this.file.program);
      const overridden = overriddenBy(
        member,
        found.filter((each) => each.tag === Tag.Declarations),
      );
      const to = overridden?.has(Flag.Private) ? undefined : overridden?.nodeId;
      if (to && to !== from) this.links.addEdge('OVERRIDES', from, to, member.line, 'exact');
      if (overridden) continue;
      for (const origin of found.flatMap(originsOf)) this.links.addExportUse('override', from, origin, member.line);
    }
  }

  private canOverride(member: Declaration): boolean {
    if (member.has(Flag.Private | Flag.Hiding) || member.name === this.file.program.rules.constructorMember)
      return false;
    return member.kind === Kind.Function || member.kind === Kind.Variable;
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
