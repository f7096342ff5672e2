import type * as ast from 'oxc-parser';
import { CONSTRUCT_MEMBER, Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { INDEX_MEMBER } from '../members.ts';
import { readLiteral } from './expressions.ts';
import { addImport } from './modules.ts';
import type { Reader } from './reader.ts';
import { isNamed } from './syntax.ts';
import { readSignatureType, readTypeLiteral } from './type-members.ts';

/** `isAliased` says that this is the whole of a type alias, so that the data members of a literal are symbols too. */
export function readType(reader: Reader, node: ast.TSType, isAliased = false): Expression {
  const { facts } = reader;
  switch (node.type) {
    case 'TSTypeReference':
      return readTypeReference(reader, node);
    case 'TSStringKeyword':
      return reader.string;
    case 'TSNumberKeyword':
    case 'TSBigIntKeyword':
      return reader.number;
    case 'TSBooleanKeyword':
      return reader.boolean;
    case 'TSVoidKeyword':
    case 'TSNeverKeyword':
    case 'TSNullKeyword':
    case 'TSUndefinedKeyword':
      return facts.nothing;
    case 'TSFunctionType':
      return facts.declared(readSignatureType(reader, node, ''));
    case 'TSConstructorType':
      return objectWith(reader, readSignatureType(reader, node, CONSTRUCT_MEMBER));
    case 'TSTypeLiteral':
      return readTypeLiteral(reader, node, isAliased);
    case 'TSUnionType':
      return facts.union(node.types.map((part) => readType(reader, part, isAliased)));
    case 'TSIntersectionType':
      return facts.group(
        Op.Intersection,
        node.types.map((part) => readType(reader, part, isAliased)),
      );
    case 'TSArrayType':
      return facts.builtin('Array', [readType(reader, node.elementType)]);
    case 'TSTupleType':
      return readTuple(reader, node);
    case 'TSLiteralType':
      if (node.literal.type === 'Literal') return readLiteral(reader, node.literal);
      return node.literal.type === 'TemplateLiteral' ? reader.string : reader.number;
    case 'TSTemplateLiteralType':
      for (const part of node.types) readType(reader, part);
      return reader.string;
    case 'TSTypeOperator': {
      const operand = readType(reader, node.typeAnnotation, isAliased);
      return node.operator === 'readonly' ? operand : node.operator === 'keyof' ? reader.string : UNKNOWN;
    }
    case 'TSIndexedAccessType':
      return readIndexedAccess(reader, node);
    case 'TSTypeQuery':
      return readTypeQuery(reader, node);
    case 'TSImportType':
      return facts.generic(Op.Instance, readImportType(reader, node), readTypeArguments(reader, node.typeArguments));
    case 'TSThisType':
      return reader.enclosingType ? facts.receiver(Op.This, reader.enclosingType) : UNKNOWN;
    case 'TSConditionalType':
      return readConditional(reader, node);
    case 'TSInferType': {
      const inferred = facts.declare(Kind.TypeParameter, node.typeParameter.name.name, reader.inferenceScope);
      if (node.typeParameter.constraint) inferred.type = readType(reader, node.typeParameter.constraint);
      return UNKNOWN;
    }
    case 'TSMappedType':
      return readMapped(reader, node);
    case 'TSParenthesizedType':
    case 'TSJSDocNullableType':
    case 'TSJSDocNonNullableType':
      return readType(reader, node.typeAnnotation, isAliased);
    default:
      return UNKNOWN;
  }
}

export function readTypeArguments(reader: Reader, node?: ast.TSTypeParameterInstantiation | null): Expression[] {
  return node ? node.params.map((argument) => readType(reader, argument)) : [];
}

/** Binds the parameters in the current scope. */
export function readTypeParameters(
  reader: Reader,
  node?: ast.TSTypeParameterDeclaration | null,
): Declaration[] | undefined {
  return node?.params.map((written) => {
    const parameter = reader.facts.declare(Kind.TypeParameter, written.name.name, reader.scope);
    if (written.constraint) parameter.type = readType(reader, written.constraint);
    if (written.default) parameter.value = readType(reader, written.default);
    return parameter;
  });
}

/** A plain or dotted name. `meaning` is that of its last part. */
export function readEntityName(reader: Reader, node: ast.Node, meaning: Meaning): Expression {
  if (node.type === 'Identifier') return reader.name(node.name, meaning);
  if (node.type === 'ThisExpression') return reader.receiver.value;
  const isQualified = node.type === 'TSQualifiedName';
  if (!isQualified && node.type !== 'MemberExpression') return UNKNOWN;
  const [left, right] = isQualified ? [node.left, node.right] : [node.object, node.property];
  // JSDoc reaches types through values, such as a `require` binding or a class.
  const leftMeaning = reader.isJavaScript ? Meaning.Value | Meaning.Namespace : Meaning.Namespace;
  const object = readEntityName(reader, left, meaning === Meaning.Value ? meaning : leftMeaning);
  return object && right.type === 'Identifier' ? reader.facts.member(object, right.name) : UNKNOWN;
}

/** A type with one member, which has no symbol. */
function objectWith({ facts }: Reader, member: Declaration): Expression {
  const object = facts.declare(Kind.Object, '');
  object.members = [member];
  return facts.declared(object);
}

function dictionaryOf(reader: Reader, value: Expression): Expression {
  const index = reader.facts.declare(Kind.Function, INDEX_MEMBER);
  index.type = value;
  return objectWith(reader, index);
}

function readTypeReference(reader: Reader, node: ast.TSTypeReference): Expression {
  const { facts } = reader;
  const { typeName } = node;
  const parameter = typeName.type === 'Identifier' && !node.typeArguments && reader.typeParameter(typeName.name);
  if (parameter) return parameter;
  const typeArguments = readTypeArguments(reader, node.typeArguments);
  const first = typeArguments[0];
  if (first && typeName.type === 'Identifier') {
    // The standard library computes these with conditional types, and the facts have an operator for each.
    const operated = applyOperator(reader, typeName.name, first);
    if (operated && !reader.scope.find(typeName.name, Meaning.Type)) return operated;
  }
  // In JSDoc a constructor function is a type too.
  const name = readEntityName(reader, typeName, reader.isJavaScript ? Meaning.Type | Meaning.Value : Meaning.Type);
  reader.site(SiteKind.TypeReference, typeName.end - 1, name);
  return facts.generic(Op.Instance, name, typeArguments);
}

function applyOperator({ facts }: Reader, name: string, operand: Expression): Expression {
  if (name === 'ReturnType') return facts.call(Op.Call, operand);
  if (name === 'InstanceType') return facts.call(Op.New, operand);
  if (name === 'Awaited') return facts.wrap(Op.Await, operand);
  if (name !== 'Parameters') return UNKNOWN;
  const parameters = [0, 1, 2, 3].map((position) => facts.positional(Op.ParameterOf, operand, position));
  return facts.group(Op.Tuple, parameters);
}

function readTypeQuery(reader: Reader, { exprName, typeArguments }: ast.TSTypeQuery): Expression {
  let value: Expression;
  if (exprName.type === 'TSImportType') {
    value = readImportType(reader, exprName);
  } else {
    value = readEntityName(reader, exprName, Meaning.Value);
    reader.site(SiteKind.Reference, exprName.end - 1, value);
  }
  return typeArguments ? reader.facts.generic(Op.Applied, value, readTypeArguments(reader, typeArguments)) : value;
}

function readImportType(reader: Reader, { source, qualifier }: ast.TSImportType): Expression {
  const { facts } = reader;
  const imported = addImport(reader, source.value, source.start);
  if (!qualifier) return facts.module(Op.Required, imported);
  const qualify = (name: ast.TSImportTypeQualifier): Expression =>
    name.type === 'Identifier'
      ? facts.member(facts.module(Op.Module, imported), name.name)
      : facts.member(qualify(name.left), name.right.name);
  const target = qualify(qualifier);
  reader.site(SiteKind.TypeReference, qualifier.end - 1, target);
  return target;
}

function readIndexedAccess(reader: Reader, { objectType, indexType }: ast.TSIndexedAccessType): Expression {
  const object = readType(reader, objectType);
  const literal = indexType.type === 'TSLiteralType' ? indexType.literal : undefined;
  if (literal?.type !== 'Literal' || typeof literal.value !== 'string') {
    return reader.facts.pair(Op.Index, object, readType(reader, indexType));
  }
  const member = object && reader.facts.member(object, literal.value);
  reader.site(SiteKind.Reference, literal.start, member);
  return member;
}

function readTuple(reader: Reader, node: ast.TSTupleType): Expression {
  const { facts } = reader;
  let hasRest = false;
  const readElement = (element: ast.TSTupleElement): Expression => {
    if (element.type === 'TSNamedTupleMember') return readElement(element.elementType);
    if (element.type === 'TSOptionalType') return readElement(element.typeAnnotation);
    if (element.type !== 'TSRestType') return readType(reader, element);
    hasRest = true;
    return facts.wrap(Op.Element, readElement(element.typeAnnotation));
  };
  const elements = node.elementTypes.map(readElement);
  return hasRest ? facts.builtin('Array', [facts.union(elements)]) : facts.group(Op.Tuple, elements);
}

function readConditional(reader: Reader, node: ast.TSConditionalType): Expression {
  const { inferenceScope } = reader;
  readType(reader, node.checkType);
  reader.enterScope();
  reader.inferenceScope = reader.scope;
  readType(reader, node.extendsType);
  reader.inferenceScope = inferenceScope;
  const whenTrue = readType(reader, node.trueType);
  reader.leaveScope();
  return reader.facts.union([whenTrue, readType(reader, node.falseType)]);
}

/** `{ [K in …]: T[K] }` has the members of `T`. Any other mapped type is read as a dictionary. */
function readMapped(reader: Reader, { key, constraint, nameType, typeAnnotation }: ast.TSMappedType): Expression {
  readType(reader, constraint);
  reader.enterScope();
  reader.facts.declare(Kind.TypeParameter, key.name, reader.scope);
  if (nameType) readType(reader, nameType);
  const index = typeAnnotation?.type === 'TSIndexedAccessType' ? typeAnnotation : undefined;
  const copies = index?.indexType.type === 'TSTypeReference' && isNamed(index.indexType.typeName, key.name);
  let type = UNKNOWN;
  if (copies) type = readType(reader, index.objectType);
  else if (typeAnnotation) type = dictionaryOf(reader, readType(reader, typeAnnotation));
  reader.leaveScope();
  return type;
}
