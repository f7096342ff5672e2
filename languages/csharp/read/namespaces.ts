import { EXTENSION_SOURCES, Kind, Op, SiteKind, type Expression } from '../../facts/model.ts';
import { Scope } from '../../facts/scope.ts';
import { textOf } from '../../tree-sitter/tokens.ts';
import { Asks, namespacesOutFrom, qualify, STUB_NAMESPACE, typeScope, WITHIN } from '../names.ts';
import { keyOf, readClass } from './classes.ts';
import { Frame, type SourceFile } from './frame.ts';
import { readBlock } from './statements.ts';
import { isTypeDeclaration, modifiersOf, nameIn, type Node } from './syntax.ts';
import { dottedName, moduleOf, readType, readTypeName, simpleKey } from './types.ts';

/** What global usings are called in their scope, beside their aliases. */
const GLOBAL_SOURCES = '*';
const GLOBAL_EXTENSIONS = '.*';

/** What is in force in a namespace declaration, or at the top of the file. */
interface Level {
  readonly namespace: string;
  /** The modules and classes whose members are in scope, nearest first. */
  readonly sources: readonly Expression[];
  /** It binds aliases and `file` types. */
  readonly scope: Scope;
}

export function readFile(file: SourceFile, nodes: readonly Node[]): void {
  new FileReader(file).read(nodes);
}

class FileReader {
  private readonly root: Frame;
  /** The namespaces and classes whose extension methods apply. They do so in the whole file. */
  private readonly extensionSources = new Set(['']);

  constructor(private readonly file: SourceFile) {
    this.root = new Frame(file);
  }

  read(nodes: readonly Node[]): void {
    const { root } = this;
    const { facts } = root;
    const globalUsings = moduleOf(root, Asks.GlobalUsings);
    const sources = [this.typesOf(''), globalUsings];
    const top = this.withUsings({ namespace: '', sources, scope: new Scope() }, [], nodes);
    this.readMembers({ ...top, sources: [...top.sources, facts.member(globalUsings, GLOBAL_SOURCES)] }, nodes);
    facts.addExport(EXTENSION_SOURCES, this.extensionsOf([...this.extensionSources]));
    facts.addExport(EXTENSION_SOURCES, facts.member(globalUsings, GLOBAL_EXTENSIONS));
  }

  private readMembers(level: Level, nodes: readonly Node[]): void {
    const frame = this.frameOf(level);
    const statements: Node[] = [];
    for (const [at, node] of nodes.entries()) {
      if (node.type === 'namespace_declaration') this.readNamespace(level, node, node.children[1]?.children ?? []);
      else if (node.type === 'file_scoped_namespace_declaration') {
        this.readNamespace(level, node, nodes.slice(at + 1));
        break;
      } else if (isTypeDeclaration(node)) this.readTypeDeclaration(level, frame, node);
      else if (node.type !== 'using_directive' && node.type !== 'extern_alias_directive') statements.push(node);
    }
    readBlock(frame, statements);
  }

  private readNamespace(outer: Level, { children: [name] }: Node, nodes: readonly Node[]): void {
    const namespace = qualify(outer.namespace, name ? dottedName(this.file.text, name) : '');
    const entered = namespacesOutFrom(namespace).slice(0, -namespacesOutFrom(outer.namespace).length);
    for (const each of entered) this.extensionSources.add(each);
    const [own, ...between] = entered.map((each) => this.typesOf(each));
    const level = { namespace, sources: own ? [own] : [], scope: new Scope(outer.scope) };
    const further = [...between, ...outer.sources];
    // The stub needs nothing of the repository.
    if (namespace === STUB_NAMESPACE) this.readMembers({ ...level, sources: [] }, nodes);
    else this.readMembers(this.withUsings(level, further, nodes), nodes);
  }

  private readTypeDeclaration({ namespace, scope }: Level, frame: Frame, node: Node): void {
    const { facts, text } = frame;
    const key = keyOf(text, node);
    const isLocal = /\bfile\s/.test(modifiersOf(text, node));
    const declaration = facts.declare(Kind.Class, key, isLocal ? scope : undefined);
    readClass(frame, node, declaration);
    if (namespace === STUB_NAMESPACE) facts.addExport(key, facts.declared(declaration));
    else if (!isLocal) facts.addToScope(typeScope(namespace), key, facts.declared(declaration));
  }

  /** A using sees the namespaces around it, and none of the usings beside it. */
  private withUsings(level: Level, further: readonly Expression[], nodes: readonly Node[]): Level {
    const frame = this.frameOf({
      ...level,
      sources: [...level.sources, ...further],
      scope: level.scope.parent ?? new Scope(),
    });
    const used = nodes.flatMap((node) => (node.type === 'using_directive' ? this.readUsing(level, frame, node) : []));
    return { ...level, sources: [...level.sources, ...used, ...further] };
  }

  /** Gives what it opens in this file alone. */
  private readUsing({ namespace, scope }: Level, frame: Frame, node: Node): Expression[] {
    const { facts, text } = frame;
    const [first, aliased] = node.children;
    if (!first) return [];
    const words = text.slice(node.start, first.start);
    const isGlobal = words.startsWith('global');
    if (aliased) {
      const isName = /^[\w.:@\s]+$/.test(textOf(text, aliased)) && aliased.type !== 'predefined_type';
      const alias = facts.declare(
        isName ? Kind.Import : Kind.TypeAlias,
        nameIn(text, first),
        isGlobal ? undefined : scope,
      );
      if (isName) alias.value = this.readImported(frame, aliased);
      else alias.type = readType(frame, aliased);
      if (isGlobal) facts.addToScope(Asks.GlobalUsings, alias.name, facts.declared(alias));
      return [];
    }
    const name = dottedName(text, first);
    const source = words.includes('static')
      ? this.readImported(frame, first)
      : facts.module(Op.Module, facts.addImport(namespace ? name + WITHIN + namespace : name, frame.lineOf(node)));
    if (isGlobal) {
      facts.addToScope(Asks.GlobalUsings, GLOBAL_SOURCES, source);
      facts.addToScope(Asks.GlobalUsings, GLOBAL_EXTENSIONS, this.extensionsOf([name]));
      return [];
    }
    for (const outer of namespacesOutFrom(namespace)) this.extensionSources.add(qualify(outer, name));
    return [source];
  }

  /** A type or namespace by its full name. Outside the repository, all but its last name is taken for a namespace. */
  private readImported(frame: Frame, node: Node): Expression {
    const { facts, text } = frame;
    const [qualifier, last] = node.children;
    let value = readTypeName(frame, node, undefined);
    if (node.type === 'qualified_name' && qualifier && last) {
      const outside = facts.member(moduleOf(frame, dottedName(text, qualifier)), simpleKey(text, last));
      value = facts.pair(Op.Unqualified, value, outside);
    }
    frame.addSite(SiteKind.Mention, node, value);
    return value;
  }

  private frameOf({ namespace, sources, scope }: Level): Frame {
    const opened = new Scope(scope);
    // First, so that an outside type has one origin that is the same in every file.
    opened.open(moduleOf(this.root, Asks.Platform));
    for (const source of sources) opened.open(source);
    // Last, since a namespace that the project does not see must not hide a type.
    if (sources.length) opened.open(moduleOf(this.root, `${Asks.Namespaces} ${namespace}`));
    return new Frame({ ...this.file, namespace, scope: opened, shared: new Map() });
  }

  private typesOf(namespace: string): Expression {
    return moduleOf(this.root, `${Asks.Types} ${namespace}`);
  }

  private extensionsOf(sources: readonly string[]): Expression {
    return moduleOf(this.root, [Asks.Extensions, ...sources].join(' '));
  }
}
