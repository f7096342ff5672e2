import type { SymbolRole, SymbolType } from '../../../contracts/graph.ts';
import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { FactsBuilder } from '../../facts/builder.ts';
import { Lines } from '../../facts/lines.ts';
import { Kind, Meaning, Op, type Expression, type SiteKind } from '../../facts/model.ts';
import { Outline } from '../../facts/outline.ts';
import { Scope, type Declaration } from '../../facts/scope.ts';
import { markDeprecated } from '../../marks/deprecations.ts';
import { OWN_PACKAGE, WHOLE_PACKAGE, isExported } from '../packages.ts';
import { STUB_MARK } from '../stubs.ts';
import { adviceIn, docAbove } from './comments.ts';
import type { Node } from './syntax.ts';

const ANY = Meaning.Value | Meaning.Type;
const ROUTERS = /gin-gonic\/gin"|go-chi\/chi|ServeMux/;

export interface Definition {
  name: string;
  type: SymbolType;
  node: Node;
  /** Where its signature ends, if before the end of its first line. */
  headEnd?: number;
  /** What its signature starts with: the keyword of the group that it is in. */
  keyword?: string;
  role?: SymbolRole;
  /** For a method. */
  receiver?: { name: string; symbol: OutlineSymbol | undefined };
}

/** The state of reading one file. */
export class Reader {
  readonly facts = new FactsBuilder();
  readonly outline = new Outline();
  readonly fileScope = new Scope();
  readonly ownPackage: Expression;
  readonly wholePackage: Expression;
  /** The imports without an alias whose usual name has not been seen in use. */
  readonly unusedImports = new Map<string, Expression>();
  /** The file's blocks of methods, by their receiver's type as it is written. */
  readonly blocks = new Map<string, Declaration>();
  /** Locals are visible only after their declaration, so they are looked up at once. There are none at the top. */
  locals: Scope | undefined;
  /** The nearest enclosing symbol, and the nearest enclosing function. */
  owner: OutlineSymbol | undefined;
  function: Declaration | undefined;
  private readonly isStub: boolean;
  private readonly hasRouters: boolean;
  private readonly lines: Lines;
  private readonly fileNames = new Map<string, Expression>();

  constructor(
    readonly text: string,
    private readonly scope: string,
  ) {
    this.lines = new Lines(text);
    this.hasRouters = ROUTERS.test(text);
    this.isStub = text.startsWith(STUB_MARK);
    this.ownPackage = this.facts.module(Op.Module, this.facts.addImport(OWN_PACKAGE + scope, 0));
    this.wholePackage = this.facts.module(Op.Module, this.facts.addImport(WHOLE_PACKAGE + scope, 0));
    if (!this.isStub) this.fileScope.open(this.ownPackage);
  }

  textOf({ start, end }: Node): string {
    return this.text.slice(start, end);
  }

  /** Escapes stay as they are written. */
  contentOf({ start, end }: Node): string {
    return this.text.slice(start + 1, end - 1);
  }

  lineOf({ start }: Node): number {
    return this.lines.at(start);
  }

  local(name: string): Declaration | undefined {
    return this.locals?.find(name, ANY);
  }

  /** A name of the file, of its package or of the universe. */
  global(name: string): Expression {
    let expression = this.fileNames.get(name);
    if (expression === undefined) {
      this.unusedImports.delete(name);
      this.fileNames.set(name, (expression = this.facts.name(this.fileScope, name, ANY)));
    }
    return expression;
  }

  site(kind: SiteKind, node: Node, target: Expression): Expression {
    this.facts.addSite(kind, this.owner, this.lineOf(node), target);
    return target;
  }

  /** Facts hold what is stored in a field as a call of that field, where it may be a router or a server's handler. */
  store(field: Expression, name: Node, value: Expression): void {
    const { facts } = this;
    if (!value || !(this.hasRouters || this.textOf(name) === 'Handler')) return;
    facts.addWritten(this.owner, this.lineOf(name), facts.call(Op.Call, field, [value]));
  }

  /** Binds a name in the innermost block, or else in the package. */
  declare(kind: Kind, name: string): Declaration {
    const isNameless = name === '_' || (name === 'init' && !this.locals);
    const declaration = this.facts.declare(kind, name, isNameless ? undefined : (this.locals ?? this.fileScope));
    if (!isNameless && !this.locals) this.publish(name, this.facts.declared(declaration));
    return declaration;
  }

  publish(name: string, value: Expression): void {
    if (this.isStub) this.facts.addExport(name, value);
    else this.facts.addToScope(this.scope, name, value);
  }

  /** Gives a declaration its node. No two share one, since Go has no overloads. */
  define(declaration: Declaration, { name, type, node, headEnd, keyword = '', role, receiver }: Definition): void {
    const { text, outline, owner } = this;
    const lineEnd = text.indexOf('\n', node.start);
    const head = text.slice(node.start, headEnd ?? (lineEnd < 0 ? node.end : Math.min(lineEnd, node.end)));
    const isLocal = type === 'Function' && !!owner;
    const doc = isLocal ? undefined : docAbove(text, node.start);
    const details = {
      name,
      type,
      role,
      doc,
      start: this.lineOf(node),
      end: this.lines.at(node.end - 1),
      signature: keyword + head.replace(/\{$/, ''),
      exported:
        isExported(name) &&
        (!owner || (!isLocal && !!owner.exported && owner.type !== 'Function' && owner.type !== 'Method')),
    };
    declaration.line = details.start;
    declaration.symbol = receiver
      ? outline.attach(receiver.name, receiver.symbol, node, details)
      : outline.add(owner, node, details);
    markDeprecated(declaration.symbol, adviceIn(doc));
  }

  /** Reads in a block of its own, within a declaration's symbol if it has one. */
  within<Result>(declaration: Declaration | undefined, read: () => Result): Result {
    const { locals, owner, function: enclosing } = this;
    this.locals = new Scope(locals);
    this.owner = declaration?.symbol ?? owner;
    if (declaration?.kind === Kind.Function) this.function = declaration;
    const result = read();
    this.locals = locals;
    this.owner = owner;
    this.function = enclosing;
    return result;
  }
}
