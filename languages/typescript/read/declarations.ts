import type * as ast from 'oxc-parser';
import type { SymbolType } from '../../../contracts/graph.ts';
import { Flag, Kind, Op, SiteKind } from '../../facts/model.ts';
import { Scope, type Declaration } from '../../facts/scope.ts';
import { documentedType, tagsBefore } from '../jsdoc/annotations.ts';
import { afterDecorators, readClass } from './classes.ts';
import { readExpression } from './expressions.ts';
import { readFunction } from './functions.ts';
import { addImport } from './modules.ts';
import { EVERY_MEANING, type Reader } from './reader.ts';
import { readStatements } from './statements.ts';
import { keyName } from './syntax.ts';
import { readHeritage, readTypeMembers } from './type-members.ts';
import { readEntityName, readType, readTypeParameters } from './types.ts';
import { readVariables } from './variables.ts';

type Named = Exclude<ast.Declaration, ast.VariableDeclaration | ast.TSModuleDeclaration | ast.TSGlobalDeclaration>;

/** `statement` is the declaration together with any `export` before it. */
export function readDeclaration(reader: Reader, node: ast.Declaration, statement: ast.Span, exported: boolean): void {
  if (node.type === 'VariableDeclaration') return readVariables(reader, node, statement, { exported });
  if (node.type === 'TSModuleDeclaration') return readModuleDeclaration(reader, node, statement, exported);
  const declaration = readNamedDeclaration(reader, node, statement, exported);
  if (exported) reader.publish(declaration);
}

/** Without a name, it is the default export. */
export function readNamedDeclaration(reader: Reader, node: Named, span: ast.Span, exported: boolean): Declaration {
  const name = node.id?.name ?? 'default';
  const declare = (kind: Kind, type: SymbolType, headEnd?: number, headStart?: number): Declaration => {
    const declaration = reader.declareValue(kind, name, reader.scope);
    declaration.symbol = reader.addSymbol(reader.parent, reader.scope, {
      name,
      type,
      span,
      headStart,
      headEnd,
      exported,
    });
    return declaration;
  };

  switch (node.type) {
    case 'ClassDeclaration':
    case 'ClassExpression': {
      // Decorators may stand before `export`.
      span = { start: Math.min(span.start, node.decorators[0]?.start ?? span.start), end: span.end };
      const declaration = declare(Kind.Class, 'Class', node.body.start, afterDecorators(node));
      readClass(reader, node, declaration, tagsBefore(reader, span.start));
      return declaration;
    }
    case 'TSInterfaceDeclaration':
      return readInterface(reader, node, declare(Kind.Interface, 'Interface', node.body.start));
    case 'TSTypeAliasDeclaration': {
      const { typeAnnotation } = node;
      const headEnd = typeAnnotation.type === 'TSTypeLiteral' ? typeAnnotation.start : undefined;
      return readTypeAlias(reader, node, declare(Kind.TypeAlias, 'Type', headEnd));
    }
    case 'TSEnumDeclaration':
      return readEnum(reader, node, declare(Kind.Namespace, 'Type', node.body.start));
    case 'TSImportEqualsDeclaration':
      return readImportEquals(reader, node);
    default: {
      const declaration = declare(Kind.Function, 'Function', node.body?.start);
      const tags = tagsBefore(reader, span.start);
      reader.inside(declaration.symbol, () => {
        readFunction(reader, node, declaration, { tags, context: documentedType(reader, tags, 'type') });
      });
      return declaration;
    }
  }
}

function readInterface(reader: Reader, node: ast.TSInterfaceDeclaration, declaration: Declaration): Declaration {
  const { enclosingType } = reader;
  reader.enclosingType = declaration;
  reader.enterScope();
  reader.inside(declaration.symbol, () => {
    declaration.typeParameters = readTypeParameters(reader, node.typeParameters);
    declaration.bases = node.extends.map((clause) => readHeritage(reader, clause, SiteKind.Extends));
    readTypeMembers(reader, node.body.body, declaration, true);
  });
  reader.leaveScope();
  reader.enclosingType = enclosingType;
  return declaration;
}

function readTypeAlias(reader: Reader, node: ast.TSTypeAliasDeclaration, declaration: Declaration): Declaration {
  reader.enterScope();
  reader.inside(declaration.symbol, () => {
    declaration.typeParameters = readTypeParameters(reader, node.typeParameters);
    declaration.type = readType(reader, node.typeAnnotation, true);
  });
  reader.leaveScope();
  return declaration;
}

function readEnum(reader: Reader, node: ast.TSEnumDeclaration, declaration: Declaration): Declaration {
  reader.enterScope();
  for (const written of node.body.members) {
    const name = keyName(written.id, false) ?? '';
    const member = reader.declareValue(Kind.Variable, name, reader.scope);
    member.flags = Flag.Static;
    member.symbol = reader.addSymbol(declaration.symbol, declaration, { name, type: 'Property', span: written });
    const { initializer } = written;
    member.value = initializer
      ? reader.inside(declaration.symbol, () => readExpression(reader, initializer))
      : reader.facts.integer(declaration.members?.length ?? 0);
    reader.addMember(declaration, member, written.start);
  }
  reader.leaveScope();
  return declaration;
}

function readImportEquals(reader: Reader, { id, moduleReference }: ast.TSImportEqualsDeclaration): Declaration {
  const declaration = reader.declareValue(Kind.Import, id.name, reader.scope);
  if (moduleReference.type === 'TSExternalModuleReference') {
    const { value, start } = moduleReference.expression;
    declaration.value = reader.facts.module(Op.Required, addImport(reader, value, start));
  } else {
    declaration.value = readEntityName(reader, moduleReference, EVERY_MEANING);
    reader.site(SiteKind.Mention, moduleReference.start, declaration.value);
  }
  return declaration;
}

function readModuleDeclaration(
  reader: Reader,
  node: ast.TSModuleDeclaration | ast.TSGlobalDeclaration,
  span: ast.Span,
  exported: boolean,
): void {
  const { scope, hoistingScope, namespace, isAmbient, parent, owner } = reader;
  const body = node.body?.body ?? [];
  if (node.global) return readStatements(reader, body);
  if (node.id.type === 'Literal') {
    // It describes another module, so nothing in it is this file's to export.
    reader.namespace = reader.facts.declare(Kind.Namespace, '');
    reader.enterScope();
  } else {
    for (const [depth, name] of namesIn(node.id).entries()) {
      enterNamespace(reader, name, { span, headEnd: node.body?.start, exported: exported || depth > 0 });
    }
  }
  reader.hoistingScope = reader.scope;
  reader.isAmbient ||= node.declare;
  readStatements(reader, body);
  Object.assign(reader, { scope, hoistingScope, namespace, isAmbient, parent, owner });
}

function namesIn(id: ast.BindingIdentifier | ast.TSTypeName): string[] {
  if (id.type === 'TSQualifiedName') return [...namesIn(id.left), id.right.name];
  return id.type === 'Identifier' ? [id.name] : [];
}

function enterNamespace(
  reader: Reader,
  name: string,
  details: { span: ast.Span; headEnd?: number; exported: boolean },
): void {
  const declaration = reader.facts.declare(Kind.Namespace, name, reader.scope);
  declaration.symbol = reader.addSymbol(reader.parent, reader.scope, { name, type: 'Type', ...details });
  if (details.exported) reader.publish(declaration);
  // The blocks of one namespace see each other's names.
  const first = reader.scope.own(name)!;
  if (!reader.namespaceScopes.has(first)) reader.namespaceScopes.set(first, new Scope(reader.scope));
  reader.scope = reader.namespaceScopes.get(first)!;
  reader.namespace = declaration;
  reader.parent = reader.owner = declaration.symbol;
}
