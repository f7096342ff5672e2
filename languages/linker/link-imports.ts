import { packageId, pathOfId } from '../../contracts/graph.ts';
import { Meaning, Op } from '../facts/model.ts';
import type { Expression } from '../facts/model.ts';
import type { ModuleTarget } from '../language.ts';
import type { LinkCollector } from './link-collector.ts';
import { importedModule, moduleMember } from './modules.ts';
import { find, withoutNarrowing } from './names.ts';
import { filesByScope, filesUsedIn } from './scopes.ts';
import type { SourceFile } from './source-file.ts';
import { ANY_MEANING } from './targets.ts';
import { Tag, type Module } from './types.ts';

/** The edges from a file to the files and packages that it imports. */
export class ImportLinker {
  /** They wait until every site is linked. */
  readonly scopeImports: number[] = [];
  /** The files that the edges end in, by scope. */
  private usedPaths: Map<string, string[]> | undefined;

  constructor(
    private readonly file: SourceFile,
    private readonly links: LinkCollector,
  ) {}

  linkImport(at: number): void {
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
  linkPath(keyword: Expression, line: number): void {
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

  /** A shared scope has no node, so its import leads to those of its files that are used. */
  linkScopeImport(at: number): void {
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

  private linkModule(target: ModuleTarget | undefined, specifier: string, line: number): void {
    const { file, links } = this;
    if (target?.kind === 'package') {
      links.addEdge('IMPORTS', file.path, packageId(target.name), line, 'exact', specifier);
      if (target.module) links.addModuleImport(file.path, target.module, line);
    } else if (target?.kind === 'file' && file.program.tree.hasNode(target.path)) {
      if (target.path !== file.path) links.addEdge('IMPORTS', file.path, target.path, line, 'exact', specifier);
    } else if (!target || target.kind === 'file') links.addUnresolved('import', file.path, specifier, line);
  }

  /** `from package import name` imports a submodule, unless the package gives that name to something else. */
  private moduleTakenFrom(module: Module | undefined, name: string): Module | undefined {
    if (!module || !name || module.target.kind === 'package') return module;
    const submodule = module.program.resolver.submodule?.(module.target, name);
    const candidate = submodule && module.program.module(submodule);
    return candidate && moduleMember(module, name, Meaning.Value).includes(candidate) ? candidate : module;
  }
}
