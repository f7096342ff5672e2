import type { Risk } from '../../contracts/marks.ts';
import type { OutlineSymbol } from '../../contracts/parsing.ts';
import type { FactsBuilder } from '../facts/builder.ts';
import { Flow } from '../facts/flow.ts';
import type { Lines } from '../facts/lines.ts';
import type { Expression, SiteKind } from '../facts/model.ts';
import type { Outline, SymbolDetails } from '../facts/outline.ts';
import { Scope, type Declaration } from '../facts/scope.ts';
import type { Deprecations } from '../marks/deprecations.ts';
import type { TreeReader } from '../tree-sitter/syntax-tree.ts';
import type { Node, NodeType } from './syntax.ts';

/** Each branch copies the flow. Further names of a scope stand for all their assignments so far. */
const MOST_FOLLOWED = 200;

/** What all frames of one file share. */
export interface SourceFile {
  readonly text: string;
  readonly lines: Lines;
  readonly facts: FactsBuilder;
  readonly outline: Outline;
  readonly risks: Risk[];
  /** Absent in a file that cannot deprecate anything. */
  readonly deprecations: Deprecations | undefined;
  /** For annotations in strings. */
  readonly readTree: TreeReader<NodeType>;
  /** Imported names, each with the dotted path that it stands for. */
  readonly origins: Map<string, string>;
  /** The expressions that stand for exactly one declaration. */
  readonly declarations: Map<Expression, Declaration>;
  /** `__all__` so far. It is null once it was changed in a way that cannot be followed. */
  publicNames: string[] | null | undefined;
}

export interface EnclosingClass {
  readonly declaration: Declaration;
  readonly isEnum: boolean;
  readonly holdsTests: boolean;
  /** Assignments to `self.x`. They get their symbols last, so that a definition in the class body comes first. */
  readonly attributes: { declaration: Declaration; details: SymbolDetails }[];
}

export type FrameKind = 'module' | 'class' | 'function' | 'comprehension';

/** One Python scope while it is being read. */
export class Frame {
  readonly text: string;
  readonly facts: FactsBuilder;
  readonly scope: Scope;
  /** The parent of symbols that are defined here. */
  symbol: OutlineSymbol | undefined;
  /** Where edges start. */
  owner: OutlineSymbol | undefined;
  enclosingClass: EnclosingClass | undefined;
  /** The `self` or `cls` of the enclosing method. */
  receiver: Declaration | undefined;
  flow = new Flow();
  /** Whether the flow ever knew a dotted path. Until then, no attribute needs to be looked up in it. */
  knowsPaths = false;
  /** Names that `global` or `nonlocal` hands to another frame. */
  foreignNames: Map<string, Frame> | undefined;
  /** Inside a branch for older Pythons or for run time alone, where a name that is already bound keeps its meaning. */
  isRuntimeOnly = false;
  loop: { breaks: Flow[]; continues: Flow[] } | undefined;
  readonly returns: Expression[] = [];
  readonly yields: Expression[] = [];
  private readonly followed = new Set<string>();

  constructor(
    readonly file: SourceFile,
    readonly kind: FrameKind,
    readonly parent?: Frame,
  ) {
    this.text = file.text;
    this.facts = file.facts;
    // A class body is invisible to the functions and classes in it.
    this.scope = new Scope(parent?.kind === 'class' ? parent.scope.parent : parent?.scope);
    this.symbol = parent?.symbol;
    this.owner = parent?.owner;
    this.enclosingClass = parent?.enclosingClass;
    this.receiver = parent?.receiver;
  }

  /** A frame for a lambda or a comprehension, which starts with what is known here. */
  inline(kind: FrameKind): Frame {
    const inner = new Frame(this.file, kind, this);
    if (this.kind !== 'class') inner.flow = this.flow.fork();
    inner.knowsPaths = this.knowsPaths;
    return inner;
  }

  lineOf(node: Node): number {
    return this.file.lines.at(node.start);
  }

  addSite(kind: SiteKind, node: Node, target: Expression): void {
    this.facts.addSite(kind, this.owner, this.lineOf(node), target);
  }

  narrow(path: string, value: Expression): void {
    if (this.follows(path)) this.flow.narrow(path, value);
  }

  assign(name: string, value: Expression): void {
    this.flow.assign(name, this.follows(name) ? value : undefined);
  }

  private follows(path: string): boolean {
    if (this.followed.size < MOST_FOLLOWED) this.followed.add(path);
    this.knowsPaths ||= path.includes('.');
    return this.followed.has(path);
  }
}
