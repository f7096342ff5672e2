import type { SymbolRole, SymbolType } from '../../contracts/graph.ts';
import type { OutlineSymbol } from '../../contracts/parsing.ts';
import type { FactsBuilder } from '../facts/builder.ts';
import type { Lines } from '../facts/lines.ts';
import { Flag, Kind, Meaning, Op, UNKNOWN, type Expression, type SiteKind } from '../facts/model.ts';
import type { Outline } from '../facts/outline.ts';
import type { Declaration, Scope } from '../facts/scope.ts';
import type { Deprecations } from '../marks/deprecations.ts';
import type { Span } from './tokens.ts';

/** What all frames of one file share. */
export interface SourceFile {
  readonly text: string;
  readonly lines: Lines;
  readonly facts: FactsBuilder;
  readonly outline: Outline;
  /** Imports and top-level types, and behind them the packages and classes that are in scope as a whole. */
  readonly scope: Scope;
  /** Absent in a file that deprecates nothing. */
  readonly deprecations: Deprecations | undefined;
  /** Expressions that many places share, by a key of their maker's choice. */
  readonly shared: Map<string, Expression>;
}

/** What makes a declaration a symbol. */
export interface Definition<Node extends Span> {
  /** It starts with the annotations and modifiers. */
  node: Node;
  name: string;
  type: SymbolType;
  /** The offset at which its signature ends. */
  headerEnd: number;
  /** Definitions of one name share a symbol only within one home. */
  home: object;
  role?: SymbolRole;
  /** It needs no modifier for that, as an enum's constants and a record's components do not. */
  isPublic?: boolean;
}

/** A name in scope, with the one expression that stands for it. */
export interface Binding {
  readonly declaration: Declaration;
  expression: Expression;
}

export interface EnclosingClass<File extends SourceFile> {
  readonly declaration: Declaration;
  readonly self: Expression;
  readonly methodNames: Set<string>;
  readonly isInterface: boolean;
  /** Without one, `super()` is `Object`'s. */
  hasSuperclass?: boolean;
  /** The frame of its body. */
  readonly frame: Frame<File>;
  /** What names mean in its body, when no local hides them. */
  readonly meanings: Partial<Record<Role, Map<string, Expression>>>;
}

/** How a name is looked up, by where it stands. A `value` is a variable or a method, whichever is nearer. */
type Role = 'variable' | 'type' | 'method' | 'value';

/**
 * One scope while it is being read, in a language whose members need no `this`. Classes declare their members first,
 * and a local precedes its uses.
 */
export class Frame<File extends SourceFile> {
  readonly text: string;
  readonly facts: FactsBuilder;
  /** Where edges start, and the parent of the symbols that are defined here. */
  owner: OutlineSymbol | undefined;
  enclosingClass: EnclosingClass<File> | undefined;
  /** The method or lambda that `return` leaves, and what was returned so far. */
  body: { readonly type: Expression; readonly returns: Expression[] } | undefined;
  private variables: Map<string, Binding> | undefined;
  private types: Map<string, Binding> | undefined;

  constructor(
    readonly file: File,
    readonly parent?: Frame<File>,
  ) {
    this.text = file.text;
    this.facts = file.facts;
    this.owner = parent?.owner;
    this.enclosingClass = parent?.enclosingClass;
    this.body = parent?.body;
  }

  inner(): Frame<File> {
    return new Frame(this.file, this);
  }

  declare(kind: Kind, name: string): Declaration {
    const declaration = this.facts.declare(kind, name);
    const isValue = kind === Kind.Variable || kind === Kind.Function;
    const table = isValue ? (this.variables ??= new Map()) : (this.types ??= new Map());
    table.set(name, { declaration, expression: UNKNOWN });
    return declaration;
  }

  /** A local, a parameter, or a field that an enclosing class itself declares. */
  variable(name: string): Declaration | undefined {
    return this.variables?.get(name)?.declaration ?? this.parent?.variable(name);
  }

  lookUp(role: Role, name: string): Expression {
    const binding = this.bindingOf(role, name);
    if (binding) return (binding.expression ||= this.facts.declared(binding.declaration));
    const { enclosingClass, parent, file } = this;
    if (!parent) {
      const meaning = role === 'type' ? Meaning.Type : Meaning.Value;
      return this.shared(`${role} ${name}`, () => this.facts.name(file.scope, name, meaning));
    }
    if (enclosingClass?.frame !== this) return parent.lookUp(role, name);
    const meanings = (enclosingClass.meanings[role] ??= new Map<string, Expression>());
    let expression = meanings.get(name);
    if (!expression) meanings.set(name, (expression = this.inClass(enclosingClass, role, name)));
    return expression;
  }

  shared(key: string, make: () => Expression): Expression {
    return once(this.file, key, make);
  }

  builtin(name: string): Expression {
    return this.shared(name, () => this.facts.builtin(name));
  }

  lineOf(node: Span): number {
    return this.file.lines.at(node.start);
  }

  addSite(kind: SiteKind, node: Span, target: Expression): void {
    this.facts.addSite(kind, this.owner, this.lineOf(node), target);
  }

  private bindingOf(role: Role, name: string): Binding | undefined {
    if (role === 'method') return undefined;
    return (role === 'type' ? undefined : this.variables?.get(name)) ?? this.types?.get(name);
  }

  private inClass({ declaration, self, methodNames }: EnclosingClass<File>, role: Role, name: string): Expression {
    const { facts } = this;
    const mayBeMethod = role === 'method' || role === 'value';
    const isOwn = mayBeMethod && methodNames.has(name);
    const outer = isOwn ? UNKNOWN : this.parent!.lookUp(role, name);
    // Nobody imports a name that an inherited member would hide.
    const mayInherit =
      (declaration.bases?.length || declaration.flags & Flag.Partial) && (mayBeMethod || !this.file.scope.own(name));
    return isOwn || mayInherit ? facts.pair(Op.Unqualified, facts.member(self, name), outer) : outer;
  }
}

export function once({ shared }: Pick<SourceFile, 'shared'>, key: string, make: () => Expression): Expression {
  let expression = shared.get(key);
  if (expression === undefined) shared.set(key, (expression = make()));
  return expression;
}
