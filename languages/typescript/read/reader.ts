import type * as ast from 'oxc-parser';
import type { Risk } from '../../../contracts/marks.ts';
import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { FactsBuilder } from '../../facts/builder.ts';
import { Flow } from '../../facts/flow.ts';
import { Lines } from '../../facts/lines.ts';
import { Flag, Kind, Meaning, Op, UNKNOWN, type Expression, type SiteKind } from '../../facts/model.ts';
import { Outline, type SymbolDetails } from '../../facts/outline.ts';
import { Scope, type Declaration } from '../../facts/scope.ts';
import { Deprecations } from '../../marks/deprecations.ts';
import { ELEMENT_MEMBER } from '../members.ts';
import { Comments } from './comments.ts';
import { taggedAdvice, wrappedAdvice } from './deprecations.ts';

export const EVERY_MEANING = Meaning.Value | Meaning.Type | Meaning.Namespace;

/** What `this` is at some point. */
export interface Receiver {
  value: Expression;
  /** The class or constructor function that `this.x = …` adds to, and whose base `super` is. */
  owner?: Declaration;
  /** The name that `super(…)` calls. */
  base?: Expression;
  isStatic?: boolean;
  /** The names that the class body declares, above or below this point. */
  declared?: ReadonlySet<string | undefined>;
}

export const NO_RECEIVER: Receiver = { value: UNKNOWN };

/** The function whose body is being read. */
export interface Frame {
  declaration: Declaration;
  /** The type that the function's surroundings expect it to have. */
  context: Expression;
  isAsync: boolean;
  returns: Expression[];
  yields: Expression[];
}

export interface ObjectNaming {
  object: Declaration;
  /** Which members get a symbol: functions, also results of calls (which may be functions), or data too. */
  shows: 'functions' | 'calls' | 'all';
  /** The object is `module.exports`, so its members are the file's own exports. */
  isModule?: boolean;
}

export interface OwnExports {
  /** What reading `module.exports` gives. It is filled in last. */
  value: Expression;
  /** An object with a member for each `exports.name = …`. */
  named: Declaration;
  /** Every value that was assigned to `module.exports` itself. */
  wholes: Expression[];
  /** The name that the last of them has in the file. */
  wholeName?: string;
  /** What those assignments defined, by exported name. */
  definitions: Map<string, Declaration>;
}

interface NewSymbol extends Omit<SymbolDetails, 'start' | 'end' | 'doc' | 'signature'> {
  /** The whole definition, which a doc comment stands before. */
  span: ast.Span;
  /** Where the signature starts and ends, if it is not the whole span. */
  headStart?: number;
  headEnd?: number;
  value?: ast.Expression | null;
}

/** What has been learned about one file, and where in it the walk stands. */
export class Reader {
  readonly facts = new FactsBuilder();
  readonly outline = new Outline();
  readonly risks: Risk[] = [];
  readonly comments: Comments;
  /** Absent in a file that cannot deprecate anything. */
  readonly deprecations: Deprecations | undefined;
  readonly moduleScope = new Scope();
  readonly string = this.facts.builtin('String');
  readonly number = this.facts.builtin('Number');
  readonly boolean = this.facts.builtin('Boolean');
  /** An option that is written counts as on, unless it is this. */
  readonly false = this.facts.valued(this.facts.builtin('Boolean'), this.facts.truth(false));
  readonly stringOrNumber = this.facts.union([this.string, this.number]);

  scope = this.moduleScope;
  /** Where `var` binds. */
  hoistingScope = this.moduleScope;
  /** Where `infer` binds. */
  inferenceScope: Scope | undefined;
  flow = new Flow();
  frame: Frame | undefined;
  receiver = NO_RECEIVER;
  /** The class or interface that the type `this` stands for. */
  enclosingType: Declaration | undefined;
  /** The namespace that `export` adds to. */
  namespace: Declaration | undefined;
  /** In a declared namespace, everything is exported. */
  isAmbient = false;
  /** The symbol that new symbols go under. */
  parent: OutlineSymbol | undefined;
  /** The symbol that uses are credited to. Unlike `parent`, it is never a data member. */
  owner: OutlineSymbol | undefined;
  /** Set while a type from a JSDoc comment is read, because its offsets are not the file's. */
  commentLine = 0;
  /** What a default export without a name is called. */
  defaultName = 'default';
  hasDefaultExport = false;

  /** Every path that was assigned to, in order, so that a branch can be asked what it changed. */
  readonly assignedPaths: string[] = [];
  /** The names whose latest assignment the flow may hold. */
  readonly trackedNames = new Set<string>();
  /** Variables and fields that have no type but what is assigned to them. */
  readonly assignedValues = new Map<Declaration, Expression[]>();
  /** The same for what is pushed to an array that starts empty. */
  readonly pushedValues = new Map<Declaration, Expression[]>();
  readonly reassigned = new Set<Declaration>();
  /** For a variable that assignments may add members to, the object that holds them. */
  readonly containers = new Map<Declaration, Declaration>();
  /** Object literals that a definition names, noted before the walk gets to them. */
  readonly namedObjects = new Map<ast.ObjectExpression, ObjectNaming>();
  readonly namespaceScopes = new Map<Declaration, Scope>();
  /** Module-level names that are exported apart from their declaration. */
  readonly exportedNames = new Set<string>();
  /** `module.exports`, as the file itself sees it. */
  commonJs: OwnExports | undefined;

  private readonly sharedUses = new Map<Declaration, Expression>();
  private readonly published = new Set<string>();
  private readonly lines: Lines;

  constructor(
    readonly text: string,
    comments: readonly ast.Comment[],
    readonly isJavaScript: boolean,
  ) {
    this.lines = new Lines(text);
    this.deprecations = text.includes('deprecate') ? new Deprecations() : undefined;
    this.comments = new Comments(text, comments);
  }

  lineAt(offset: number): number {
    return this.commentLine || this.lines.at(offset);
  }

  name(name: string, meanings = Meaning.Value): Expression {
    return this.facts.name(this.scope, name, meanings);
  }

  /**
   * A use of a parameter or local of this very scope, which nothing can hide later and no edge leads to. Such uses are
   * the commonest, so they share one expression.
   */
  plainLocal(name: string): Expression | undefined {
    const local = this.scope.own(name);
    if (local?.kind !== Kind.Variable || local.symbol || local.next) return undefined;
    let use = this.sharedUses.get(local);
    if (!use) this.sharedUses.set(local, (use = this.name(name)));
    return use;
  }

  /** The same for a type parameter of any scope. */
  typeParameter(name: string): Expression | undefined {
    const parameter = this.scope.find(name, Meaning.Type);
    if (parameter?.kind !== Kind.TypeParameter) return undefined;
    let use = this.sharedUses.get(parameter);
    if (!use) this.sharedUses.set(parameter, (use = this.facts.generic(Op.Instance, this.name(name, Meaning.Type))));
    return use;
  }

  site(kind: SiteKind, offset: number, target: Expression): void {
    this.facts.addSite(kind, this.owner, this.lineAt(offset), target);
  }

  addSymbol(parent: OutlineSymbol | undefined, home: object, symbol: NewSymbol): OutlineSymbol {
    const { span, headStart = span.start, headEnd = span.end } = symbol;
    const added = this.outline.add(parent, home, {
      name: symbol.name,
      type: symbol.type,
      start: this.lines.at(span.start),
      end: this.lines.at(span.end - 1),
      signature: this.text.slice(headStart, this.trimHead(headStart, headEnd)),
      doc: this.comments.docBefore(span.start),
      exported: symbol.exported,
      role: symbol.role,
    });
    if (this.deprecations && !/^(?:\w+ )*set [^=:(<]/.test(this.text.slice(headStart, headEnd))) {
      const isOverload = headEnd === span.end && (symbol.type === 'Function' || symbol.type === 'Method');
      const advice = taggedAdvice(this.comments, span.start) ?? wrappedAdvice(this.text, symbol.value);
      this.deprecations.note(added, advice, isOverload);
    }
    return added;
  }

  /** Reads with `symbol`, if there is one, as the parent of new symbols and the owner of uses. */
  inside<Result>(symbol: OutlineSymbol | undefined, read: () => Result): Result {
    if (!symbol) return read();
    const { parent, owner } = this;
    this.parent = this.owner = symbol;
    const result = read();
    this.parent = parent;
    this.owner = owner;
    return result;
  }

  enterScope(): void {
    this.scope = new Scope(this.scope);
  }

  leaveScope(): void {
    if (!this.flow.isEmpty) for (const name of this.scope.names()) this.flow.assign(name, undefined);
    this.scope = this.scope.parent!;
  }

  /** Declares a value, which hides whatever the flow knew about that name. */
  declareValue(kind: Kind, name: string, scope: Scope | undefined): Declaration {
    if (scope) this.flow.assign(name, undefined);
    return this.facts.declare(kind, name, scope);
  }

  /** Gives a function or class expression the name by which only its own body knows it. */
  bindOwnName(name: string, declaration: Declaration): void {
    if (name === declaration.name) return this.scope.bind(declaration);
    const hidden = new Scope();
    hidden.bind(declaration);
    const alias = this.declareValue(Kind.Variable, name, this.scope);
    alias.value = this.facts.name(hidden, declaration.name, Meaning.Value);
  }

  addMember(owner: Declaration, member: Declaration, offset: number): void {
    member.line = this.lineAt(offset);
    (owner.members ??= []).push(member);
    if (member.name !== '[Symbol.iterator]' && member.name !== '[Symbol.asyncIterator]') return;
    if (owner.members.some(({ name }) => name === ELEMENT_MEMBER)) return;
    const { facts } = this;
    const element = facts.declare(Kind.Function, ELEMENT_MEMBER);
    element.flags = Flag.Private;
    element.value = facts.wrap(Op.Element, facts.call(Op.Call, facts.declared(member)));
    owner.members.push(element);
  }

  /** Exports a declaration under its own name, from the module or the namespace that is being read. */
  publish(declaration: Declaration): void {
    const { name } = declaration;
    if (this.namespace) {
      declaration.flags |= Flag.Static;
      (this.namespace.members ??= []).push(declaration);
    } else if (!this.published.has(name)) {
      this.published.add(name);
      this.facts.addExport(name, this.facts.name(this.moduleScope, name, EVERY_MEANING));
    }
  }

  /** Leaves out the `=`, `=>` or `;` that a signature ends with. */
  private trimHead(start: number, end: number): number {
    for (; end > start; end--) {
      const last = this.text[end - 1]!;
      if (last === '>' && this.text[end - 2] === '=') end--;
      else if (!' \n\t=;,:'.includes(last)) break;
    }
    return end;
  }
}
