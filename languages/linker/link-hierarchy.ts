import { possibleOverride } from '../../contracts/graph.ts';
import { Field, Flag, Kind, Meaning } from '../facts/model.ts';
import { basesOf, canonical } from './ancestry.ts';
import type { LinkCollector } from './link-collector.ts';
import { lookUp } from './members.ts';
import { CALLED, overriddenBy } from './nominal/overloads.ts';
import { originsOf } from './outside.ts';
import { partsOf } from './parts.ts';
import { hiddenFunctionsOf } from './scopes.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { implementationsIn, interfacesMetBy } from './structural.ts';
import { targetsOf } from './targets.ts';
import { Tag, classOf, type Type } from './types.ts';

/** The edges that no site writes: what a file's types implement, and what their members override. */
export class HierarchyLinker {
  constructor(
    private readonly file: SourceFile,
    private readonly links: LinkCollector,
  ) {}

  linkOverrides(index: number): void {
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

  /** An edge belongs to the file of its source, so a type speaks for the blocks that attach to it, wherever they are. */
  linkImplementations(index: number): void {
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

  linkStructure(index: number): void {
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
  linkTwins(): void {
    for (const [own, shown] of hiddenFunctionsOf(this.file)) {
      this.links.addEdge('OVERRIDES', own.nodeId!, shown.nodeId!, own.line, 'exact');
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
}
