import type { FileRecord } from '../../contracts/repository.ts';
import { SCOPE_SEPARATOR, type Expression } from '../facts/model.ts';
import type { Language, LinkRules } from '../language.ts';
import { languageOf } from '../registry.ts';
import { listAt } from './list-at.ts';
import type { Program } from './program.ts';
import type { SourceFile } from './source-file.ts';

/** A file's part in a shared scope. */
export interface Contributor {
  readonly path: string;
  /** What the file calls the scope. */
  readonly declared: string;
}

export interface ScopeEntry extends Contributor {
  readonly file: SourceFile;
  readonly expressions: readonly Expression[];
}

/** Which files add to each shared scope. Records tell that, so only the facts of a scope that is searched are read. */
export class ScopeIndex {
  private contributors: Map<string, Contributor[]> | undefined;
  private names: Set<string> | undefined;
  private readonly tables = new Map<string, Map<string, ScopeEntry[]>>();

  constructor(
    private readonly language: Language,
    private readonly rules: LinkRules,
    private readonly files: ReadonlyMap<string, FileRecord>,
  ) {}

  has(scope: string): boolean {
    return (this.names ??= new Set([...this.all().keys()].flatMap(enclosingNames))).has(scope);
  }

  /** In path order. */
  contributorsTo(scope: string): readonly Contributor[] {
    return this.all().get(scope) ?? [];
  }

  /** Every name in a scope. The caller records which one it depends on. */
  tableOf(scope: string, program: Program): ReadonlyMap<string, readonly ScopeEntry[]> {
    let table = this.tables.get(scope);
    if (table) return table;
    const contributors = this.contributorsTo(scope);
    const files = program.allFiles(contributors.map(({ path }) => path));
    table = new Map();
    for (const [index, { path, declared }] of contributors.entries()) {
      const file = files[index];
      const prefix = declared + SCOPE_SEPARATOR;
      for (const [name, expressions] of file?.exports ?? []) {
        if (name.startsWith(prefix))
          listAt(table, name.slice(prefix.length)).push({ path, declared, file: file!, expressions });
      }
    }
    this.tables.set(scope, table);
    return table;
  }

  private all(): Map<string, Contributor[]> {
    if (this.contributors) return this.contributors;
    const contributors = (this.contributors = new Map<string, Contributor[]>());
    const records = [...this.files.values()].filter(({ path, scopes }) => scopes && languageOf(path) === this.language);
    for (const { path, scopes } of records.sort((left, right) => (left.path < right.path ? -1 : 1))) {
      for (const declared of scopes!)
        listAt(contributors, scopeNameOf(this.rules, path, declared)).push({ path, declared });
    }
    return contributors;
  }
}

export function scopeNameOf(rules: LinkRules, path: string, declared: string): string {
  return rules.scopeName?.(path, declared) ?? declared;
}

/** `a.b.c` makes `a.b` and `a` exist too. */
export function enclosingNames(scope: string): string[] {
  const names = [scope];
  for (let dot = scope.indexOf('.'); dot >= 0; dot = scope.indexOf('.', dot + 1)) names.push(scope.slice(0, dot));
  return names;
}
