import type { SymbolRole } from '../../../contracts/graph.ts';
import { Flag, Kind, Op, SiteKind, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { readName } from './expressions.ts';
import type { Reader } from './reader.ts';
import { readStatements } from './statements.ts';
import { isType, typeNameIn, type Node } from './syntax.ts';
import { readType, readTypeParameters } from './types.ts';

const TEST = /^func (?:(?:Test|Benchmark|Fuzz)(?!\p{Ll})\S*\(\w+ \*\w+\.[TBF]\)|Example(?!\p{Ll})\S*\(\))\s*$/u;
/** A method of a test suite, as testify and gocheck run them. */
const SUITE_TEST = /^func \([^)]*Suite\) Test(?!\p{Ll})/u;

export function readFunction(reader: Reader, node: Node): void {
  const [nameNode, ...rest] = node.children;
  if (!nameNode) return;
  const declaration = reader.declare(Kind.Function, reader.textOf(nameNode));
  const headEnd = headEndOf(node);
  const role = TEST.test(reader.text.slice(node.start, headEnd)) ? 'test' : undefined;
  reader.define(declaration, { name: declaration.name, type: 'Function', node, headEnd, role });
  reader.within(declaration, () => readSignature(reader, declaration, rest));
}

export function readMethod(reader: Reader, node: Node): void {
  const { facts } = reader;
  const [receivers, nameNode, ...rest] = node.children;
  const receiverNode = receivers?.children[0];
  const written = receiverNode?.children.at(-1);
  const typeName = typeNameIn(written);
  if (!nameNode || !typeName) return;
  const typeNode = written!.type === 'pointer_type' ? written!.children[0]! : written!;
  const name = reader.textOf(typeName);
  const method = facts.declare(Kind.Function, reader.textOf(nameNode));
  const headEnd = headEndOf(node);
  const own = reader.fileScope.own(name)?.symbol;
  reader.define(method, {
    name: method.name,
    type: 'Method',
    node,
    headEnd,
    role: SUITE_TEST.test(reader.text.slice(node.start, headEnd)) ? 'test' : undefined,
    receiver: { name, symbol: own && own.start <= reader.lineOf(node) ? own : undefined },
  });
  reader.within(method, () => {
    const block = blockFor(reader, typeNode, name);
    block.members!.push(method);
    for (const parameter of block.typeParameters!) if (parameter.name !== '_') reader.locals!.bind(parameter);
    readName(reader, typeName, SiteKind.TypeReference);
    const given = childOfType(receiverNode!, 'identifier');
    const receiver = reader.declare(Kind.Variable, given ? reader.textOf(given) : '_');
    receiver.flags = Flag.Receiver | Flag.Explicit;
    receiver.type = block.type;
    readSignature(reader, method, rest);
    method.parameters!.unshift(receiver);
  });
}

/** With a name, it gets a node. */
export function readFunctionLiteral(
  reader: Reader,
  node: Node,
  named?: { name: string; role?: SymbolRole },
): Declaration {
  const declaration = reader.facts.declare(Kind.Function, named?.name ?? '');
  if (named) reader.define(declaration, { ...named, type: 'Function', node, headEnd: headEndOf(node) });
  reader.within(declaration, () => readSignature(reader, declaration, node.children));
  return declaration;
}

/** Type parameters, parameters, results and body, each where there is one. The caller opens the scope. */
export function readSignature(reader: Reader, declaration: Declaration, parts: readonly Node[]): void {
  const { facts } = reader;
  const isGeneric = parts[0]?.type === 'type_parameter_list';
  const [parameters, result] = isGeneric ? parts.slice(1) : parts;
  if (isGeneric) declaration.typeParameters = readTypeParameters(reader, parts[0]);
  declaration.parameters = readParameters(reader, parameters);
  const named = result?.type === 'parameter_list' ? readParameters(reader, result) : [];
  const results: Expression[] = result && isType(result) ? [readType(reader, result)] : named.map(({ type }) => type);
  declaration.type = results.length > 1 ? facts.group(Op.Tuple, results) : (results[0] ?? facts.nothing);
  const body = parts.at(-1);
  if (body?.type !== 'block') return;
  // Only now, since a parameter may have the name of a package that a later type uses.
  for (const each of [...declaration.parameters, ...named]) if (each.name !== '_') reader.locals!.bind(each);
  readStatements(reader, body.children);
}

function readParameters(reader: Reader, list: Node | undefined): Declaration[] {
  const { facts } = reader;
  return (list?.children ?? []).flatMap(({ type: form, children }) => {
    const isRest = form === 'variadic_parameter_declaration';
    const type = readType(reader, children.at(-1));
    const names = children.length > 1 ? children.slice(0, -1).map((name) => reader.textOf(name)) : ['_'];
    return names.map((name) => {
      const parameter = facts.declare(Kind.Variable, name);
      parameter.type = isRest ? facts.builtin('_slice', [type]) : type;
      if (isRest) parameter.flags = Flag.Rest;
      return parameter;
    });
  });
}

function blockFor(reader: Reader, typeNode: Node, name: string): Declaration {
  const { facts, blocks } = reader;
  let block = blocks.get(reader.textOf(typeNode));
  if (block) return block;
  blocks.set(reader.textOf(typeNode), (block = facts.declare(Kind.Extension, name)));
  block.members = [];
  block.typeParameters = (childOfType(typeNode, 'type_arguments')?.children ?? []).map((each) =>
    facts.declare(Kind.TypeParameter, reader.textOf(each)),
  );
  const typeArguments = block.typeParameters.map((each) => facts.generic(Op.Instance, facts.declared(each)));
  block.type = facts.generic(Op.Instance, reader.global(name), typeArguments);
  reader.publish(methodsName(name), facts.declared(block));
  return block;
}

/** What a package calls the blocks of a type's methods. */
export function methodsName(typeName: string): string {
  return `+${typeName}`;
}

function headEndOf(node: Node): number {
  const body = node.children.at(-1);
  return body?.type === 'block' ? body.start : node.end;
}
