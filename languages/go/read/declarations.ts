import { Kind, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { readValues } from './expressions.ts';
import { methodsName, readFunction, readMethod } from './functions.ts';
import type { Reader } from './reader.ts';
import { isType, type Node } from './syntax.ts';
import { readType, readTypeParameters, readUnderlying } from './types.ts';

export function readTopLevel(reader: Reader, nodes: readonly Node[]): void {
  for (const node of nodes) {
    if (node.type === 'function_declaration') readFunction(reader, node);
    else if (node.type === 'method_declaration') readMethod(reader, node);
    else if (node.type.endsWith('_declaration')) readGroup(reader, node);
  }
}

/** A `type`, `var` or `const`, with or without parentheses. */
export function readGroup(reader: Reader, group: Node): void {
  let repeated = UNKNOWN;
  for (const spec of group.children) {
    if (spec.type === 'type_spec' || spec.type === 'type_alias') readTypeSpec(reader, spec);
    else if (spec.type === 'var_spec') readValueSpec(reader, spec, 'var ', UNKNOWN);
    else if (spec.type === 'const_spec') repeated = readValueSpec(reader, spec, 'const ', repeated);
  }
}

function readTypeSpec(reader: Reader, node: Node): void {
  const { facts } = reader;
  const [nameNode] = node.children;
  const underlying = node.children.at(-1);
  if (!nameNode || !underlying || underlying === nameNode) return;
  const name = reader.textOf(nameNode);
  const isAlias = node.type === 'type_alias';
  const declaration = reader.declare(isAlias ? Kind.TypeAlias : Kind.Class, name);
  const type = isAlias ? 'Type' : underlying.type === 'interface_type' ? 'Interface' : 'Class';
  reader.define(declaration, { name, type, node, keyword: 'type ' });
  if (!isAlias && !reader.locals) declaration.value = facts.member(reader.wholePackage, methodsName(name));
  reader.within(declaration, () => {
    declaration.typeParameters = readTypeParameters(reader, childOfType(node, 'type_parameter_list'));
    if (isAlias) declaration.type = readType(reader, underlying, SiteKind.TypeReference);
    else readUnderlying(reader, declaration, underlying);
  });
}

/** A constant without a value repeats the one before it. Gives what the next would repeat. */
function readValueSpec(reader: Reader, node: Node, keyword: string, repeated: Expression): Expression {
  const { facts } = reader;
  const names = node.children.filter(({ type }) => type === 'identifier').map((name) => reader.textOf(name));
  const list = childOfType(node, 'expression_list');
  const isTop = !reader.locals;
  const declarations = names.map((name) =>
    isTop ? reader.declare(Kind.Variable, name) : facts.declare(Kind.Variable, name),
  );
  for (const declaration of isTop ? declarations : []) {
    if (declaration.name !== '_')
      reader.define(declaration, { name: declaration.name, type: 'Variable', node, keyword });
  }
  const [type, values] = reader.within(declarations[0], () => {
    const written = readType(reader, node.children.find(isType));
    const isAlias = isTop && names.length === 1 && names[0] !== '_' && written === UNKNOWN;
    return [written, readValues(reader, list, names.length, isAlias ? SiteKind.Alias : SiteKind.Reference)] as const;
  });
  declarations.forEach((declaration, index) => {
    declaration.type = type;
    declaration.value = values[index] ?? UNKNOWN;
    if (!list && type === UNKNOWN) declaration.type = repeated;
    if (!isTop && declaration.name !== '_') reader.locals!.bind(declaration);
  });
  return type || values[0] || (list ? UNKNOWN : repeated);
}
