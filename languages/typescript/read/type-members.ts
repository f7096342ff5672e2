import type * as ast from 'oxc-parser';
import { CONSTRUCT_MEMBER, Flag, Kind, Meaning, Op, type Expression, type SiteKind } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { CALL_MEMBER, INDEX_MEMBER } from '../members.ts';
import { readExpression } from './expressions.ts';
import { readSignature } from './functions.ts';
import { addSetters } from './objects.ts';
import type { Reader } from './reader.ts';
import { keyName } from './syntax.ts';
import { readEntityName, readType, readTypeArguments } from './types.ts';

type SignatureType =
  | ast.TSFunctionType
  | ast.TSConstructorType
  | ast.TSMethodSignature
  | ast.TSCallSignatureDeclaration
  | ast.TSConstructSignatureDeclaration;

export function readTypeLiteral(reader: Reader, node: ast.TSTypeLiteral, showsData: boolean): Expression {
  const object = reader.facts.declare(Kind.Object, '');
  readTypeMembers(reader, node.members, object, showsData);
  return reader.facts.declared(object);
}

/** The members of an interface or a type literal. Without `showsData`, only those that may be called are symbols. */
export function readTypeMembers(
  reader: Reader,
  nodes: readonly ast.TSSignature[],
  owner: Declaration,
  showsData: boolean,
): void {
  const setters: Declaration[] = [];
  for (const node of nodes) {
    if (node.type === 'TSIndexSignature') {
      readIndexSignature(reader, node, owner);
    } else if (node.type === 'TSPropertySignature' || node.type === 'TSMethodSignature') {
      const member = readNamedMember(reader, node, owner, showsData);
      if (node.type === 'TSMethodSignature' && node.kind === 'set') setters.push(member);
      else reader.addMember(owner, member, node.start);
    } else {
      const name = node.type === 'TSCallSignatureDeclaration' ? CALL_MEMBER : CONSTRUCT_MEMBER;
      const signature = readSignatureType(reader, node, name);
      signature.flags = Flag.Overload;
      reader.addMember(owner, signature, node.start);
    }
  }
  addSetters(owner, setters);
}

export function readSignatureType(reader: Reader, node: SignatureType, name: string): Declaration {
  const { scope, flow } = reader;
  const declaration = reader.facts.declare(Kind.Function, name);
  // The names of its parameters must not disturb what is known about variables.
  if (!flow.isEmpty) reader.flow = flow.fork();
  reader.enterScope();
  readSignature(reader, node, declaration);
  reader.scope = scope;
  reader.flow = flow;
  return declaration;
}

export function readIndexSignature(reader: Reader, node: ast.TSIndexSignature, owner: Declaration): void {
  const index = reader.facts.declare(Kind.Function, INDEX_MEMBER);
  if (node.static) index.flags = Flag.Static;
  index.type = readType(reader, node.typeAnnotation.typeAnnotation);
  reader.addMember(owner, index, node.start);
}

export function readHeritage(
  reader: Reader,
  { expression, typeArguments }: { expression: ast.Node; typeArguments: ast.TSTypeParameterInstantiation | null },
  kind: SiteKind,
): Expression {
  const base = readEntityName(reader, expression, Meaning.Type);
  reader.site(kind, expression.end - 1, base);
  return reader.facts.generic(Op.Instance, base, readTypeArguments(reader, typeArguments));
}

function readNamedMember(
  reader: Reader,
  node: ast.TSPropertySignature | ast.TSMethodSignature,
  owner: Declaration,
  showsData: boolean,
): Declaration {
  if (node.computed) readExpression(reader, node.key as ast.Expression);
  const name = keyName(node.key, node.computed) ?? '[computed]';
  const isSignature = node.type === 'TSMethodSignature';
  const type = isSignature ? undefined : node.typeAnnotation?.typeAnnotation;
  const isMethod = isSignature ? node.kind === 'method' : type?.type === 'TSFunctionType';
  const isShown = !reader.commentLine && (showsData || isMethod || (type && mayBeCallable(reader, type)));
  const symbol = isShown
    ? reader.addSymbol(reader.parent, owner, { name, type: isMethod ? 'Method' : 'Property', span: node })
    : undefined;
  const member = reader.inside(symbol, () => {
    if (isSignature) return readSignatureType(reader, node, name);
    const property = reader.facts.declare(Kind.Variable, name);
    if (type) property.type = readType(reader, type);
    return property;
  });
  member.symbol = symbol;
  if (isSignature) member.flags = isMethod ? Flag.Overload : Flag.Getter;
  return member;
}

function mayBeCallable(reader: Reader, node: ast.TSType): boolean {
  switch (node.type) {
    case 'TSFunctionType':
    case 'TSConstructorType':
    case 'TSTypeQuery':
    case 'TSIndexedAccessType':
      return true;
    case 'TSTypeReference': {
      const { typeName } = node;
      if (typeName.type !== 'Identifier') return true;
      return reader.scope.find(typeName.name, Meaning.Type)?.kind !== Kind.TypeParameter;
    }
    case 'TSTypeLiteral':
      return node.members.some(({ type }) => type === 'TSCallSignatureDeclaration');
    case 'TSUnionType':
    case 'TSIntersectionType':
      return node.types.some((part) => mayBeCallable(reader, part));
    default:
      return false;
  }
}
