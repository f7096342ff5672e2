import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import type { FactsBuilder } from '../../facts/builder.ts';
import type { Lines } from '../../facts/lines.ts';
import { Kind, Op, UNKNOWN, type Expression, type SiteKind } from '../../facts/model.ts';
import type { Outline } from '../../facts/outline.ts';
import { Scope, type Declaration } from '../../facts/scope.ts';
import { once } from '../../tree-sitter/frame.ts';
import type { TreeReader } from '../../tree-sitter/syntax-tree.ts';
import type { Masked } from './masking.ts';
import type { Node, NodeType } from './syntax.ts';

export interface SourceFile extends Masked {
  readonly text: string;
  readonly lines: Lines;
  readonly facts: FactsBuilder;
  readonly outline: Outline;
  readonly readTree: TreeReader<NodeType>;
  /** Expressions that are made once, by a key of their maker's choice. */
  readonly shared: Map<string, Expression>;
  /** The macros that it defines, by name. */
  readonly macros: Map<string, Declaration[]>;
  /** The paths that imports are first known by: what `use a::B as C` calls `C`. */
  readonly importedPaths: Map<Declaration, readonly string[]>;
  /** Whether it may have routes, requests or settings, or lead to them. */
  readonly mayHaveContacts: boolean;
  /** It imports a framework whose routers are built in chains. */
  readonly hasRouters: boolean;
  /** Its `project` methods are made by `pin_project`. */
  readonly hasProjections: boolean;
  /** Only the standard library's stub has them: its blocks, by the name of their type. */
  readonly stubBlocks: Map<string, Expression[]> | undefined;
}

/** The file, or a module inside it. */
export interface Module {
  /** The inline modules that lead to it. */
  readonly names: readonly string[];
  readonly self: Expression;
  readonly parent: Expression;
  readonly crate: Expression;
}

/** What `Self` means. */
export interface SelfType {
  readonly type: Expression;
  /** The name that it was written as. */
  readonly name: Expression;
  /** It is a reference to that type. */
  readonly isReference?: boolean;
  readonly associated: ReadonlyMap<string, Declaration>;
}

/** Where in a file the reader is. */
export class Frame {
  readonly facts: FactsBuilder;
  readonly code: string;
  scope = new Scope();
  owner: OutlineSymbol | undefined = undefined;
  self: SelfType | undefined = undefined;
  /** A glob may have brought any name into scope. */
  hasGlobs = false;
  /** The globs of the enclosing blocks, which hide what the module binds. */
  blockGlobs: readonly { source: Expression; around: Scope | undefined }[] = [];
  /** Only some builds have what is declared here. */
  isConditional = false;
  /** It is a test, or in a module of tests. */
  isTest = false;
  /** How many macros' arguments lie around. */
  macroDepth = 0;
  macroDepthAtOwner = 0;
  /** Variables, latest last. Unlike items, they are in scope only after their declaration. */
  locals: Declaration[] = [];
  /** What the enclosing function or closure returns. */
  returned: Expression[] = [];

  constructor(
    readonly file: SourceFile,
    readonly module: Module,
  ) {
    this.facts = file.facts;
    this.code = file.code;
  }

  with(changes: Partial<Frame>): Frame {
    return Object.assign(new Frame(this.file, this.module), this, changes);
  }

  /** For an item's generics and body. */
  inside(owner: OutlineSymbol | undefined): Frame {
    const isTest = this.isTest || owner?.role === 'test_support';
    return this.with({
      owner,
      isTest,
      scope: new Scope(this.scope),
      locals: [],
      returned: [],
      macroDepthAtOwner: this.macroDepth,
    });
  }

  nameOf({ start, end }: Node): string {
    return this.code.slice(this.code.startsWith('r#', start) ? start + 2 : start, end);
  }

  lineOf(offset: number): number {
    return this.file.lines.at(offset);
  }

  site(kind: SiteKind, offset: number, target: Expression): void {
    this.facts.addSite(kind, this.owner, this.lineOf(offset), target);
  }

  local(name: string): Declaration | undefined {
    const { locals } = this;
    for (let at = locals.length - 1; at >= 0; at--) if (locals[at]!.name === name) return locals[at];
    return undefined;
  }

  declareLocal(name: string, value: Expression, type = UNKNOWN): Declaration {
    const declaration = this.facts.declare(Kind.Variable, name);
    declaration.value = value;
    declaration.type = type;
    this.locals.push(declaration);
    return declaration;
  }

  /** The variables that `read` declares end with it. */
  within<Result>(read: () => Result): Result {
    const { length } = this.locals;
    const result = read();
    this.locals.length = length;
    return result;
  }

  /** The result of a method that the language calls by itself. */
  implied(receiver: Expression, method: string): Expression {
    return receiver === UNKNOWN ? UNKNOWN : this.facts.call(Op.Call, this.facts.member(receiver, method));
  }
}

/** A module that makes no edge by being named. */
export function moduleNamed(file: SourceFile, specifier: string): Expression {
  return once(file, `module ${specifier}`, () => file.facts.module(Op.Module, file.facts.addImport(specifier, 0)));
}
