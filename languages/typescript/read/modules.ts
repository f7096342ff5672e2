import type * as ast from 'oxc-parser';
import { Flag, Kind, Op, SiteKind, UNKNOWN, WHOLE_MODULE, type Expression } from '../../facts/model.ts';
import { documentedType, tagsBefore } from '../jsdoc/annotations.ts';
import { ownExports } from './commonjs.ts';
import { readDeclaration, readNamedDeclaration } from './declarations.ts';
import { define } from './definitions.ts';
import { readExpression } from './expressions.ts';
import { EVERY_MEANING, type Reader } from './reader.ts';
import { isFunction, isReference, isRequired, stringOf, unwrap } from './syntax.ts';

export function readModuleStatement(
  reader: Reader,
  node: Exclude<ast.ModuleDeclaration, ast.TSNamespaceExportDeclaration>,
): void {
  switch (node.type) {
    case 'ImportDeclaration':
      return readImport(reader, node);
    case 'ExportNamedDeclaration':
      return node.declaration ? readDeclaration(reader, node.declaration, node, true) : readExportList(reader, node);
    case 'ExportDefaultDeclaration':
      return addExport(reader, 'default', readDefault(reader, node));
    case 'TSExportAssignment':
      return addExport(reader, WHOLE_MODULE, readExported(reader, WHOLE_MODULE, node.expression, node));
    case 'ExportAllDeclaration': {
      const imported = addImport(reader, node.source.value, node.start);
      if (node.exported) addExport(reader, nameOf(node.exported), reader.facts.module(Op.Module, imported));
      else if (!reader.namespace) reader.facts.addWildcard(imported);
    }
  }
}

export function addImport(reader: Reader, specifier: string, offset: number): number {
  return reader.facts.addImport(specifier, reader.lineAt(offset));
}

/** Gives the module, which the expression itself only promises. */
export function readDynamicImport(reader: Reader, { source, options, start }: ast.ImportExpression): Expression {
  const specifier = stringOf(source);
  if (options) readExpression(reader, options);
  if (specifier !== undefined) return reader.facts.module(Op.Module, addImport(reader, specifier, start));
  readExpression(reader, source);
  return UNKNOWN;
}

export function readImport(reader: Reader, node: ast.ImportDeclaration): void {
  const { facts } = reader;
  const module = facts.module(Op.Module, addImport(reader, node.source.value, node.start));
  for (const specifier of node.specifiers) {
    const binding = facts.declare(Kind.Import, specifier.local.name, reader.scope);
    if (specifier.type === 'ImportNamespaceSpecifier') {
      binding.value = module;
      continue;
    }
    binding.value = facts.member(module, specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : 'default');
    reader.site(SiteKind.Mention, specifier.start, binding.value);
  }
}

/** Reads the value in `export default …`, `export = …` or `exports.name = …`, which defines it unless it is a name. */
export function readExported(reader: Reader, name: string, node: ast.Expression, span: ast.Span): Expression {
  const { facts } = reader;
  const core = unwrap(node);
  if (node.type === 'Identifier') return mention(reader, node);
  if (core.type === 'Identifier') reader.exportedNames.add(core.name);
  if ((node === core && isReference(core)) || isRequired(core)) return readExpression(reader, node);
  const isWhole = name === WHOLE_MODULE;
  if (isWhole && core.type === 'ObjectExpression') {
    reader.namedObjects.set(core, { object: facts.declare(Kind.Object, ''), shows: 'all', isModule: true });
    return readExpression(reader, node, documentedType(reader, tagsBefore(reader, span.start), 'type'));
  }
  const ownName = isFunction(core) || core.type === 'ClassExpression' ? core.id?.name : undefined;
  const declaration = define(reader, {
    name: isWhole || name === 'default' ? (ownName ?? reader.defaultName) : name,
    span,
    value: node,
    parent: undefined,
    home: reader,
    isMember: false,
    showsData: true,
    exported: true,
    receiver: isWhole || name === 'default' || /^[A-Z]/.test(name) ? undefined : { value: ownExports(reader).value },
  });
  if (name !== 'default') ownExports(reader).definitions.set(name, declaration);
  return facts.declared(declaration);
}

function readDefault(reader: Reader, statement: ast.ExportDefaultDeclaration): Expression {
  const node = statement.declaration;
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'TSDeclareFunction':
    case 'ClassDeclaration':
    case 'TSInterfaceDeclaration':
      return reader.name(readNamedDeclaration(reader, node, statement, true).name, EVERY_MEANING);
    default:
      return readExported(reader, 'default', node, statement);
  }
}

function readExportList(reader: Reader, { source, specifiers, start }: ast.ExportNamedDeclaration): void {
  const { facts } = reader;
  const module = source && facts.module(Op.Module, addImport(reader, source.value, start));
  for (const { local, exported } of specifiers) {
    const value = module ? facts.member(module, nameOf(local)) : mention(reader, local);
    if (module) reader.site(SiteKind.Mention, local.start, value);
    addExport(reader, nameOf(exported), value);
  }
}

function mention(reader: Reader, node: ast.ModuleExportName): Expression {
  const name = nameOf(node);
  const value = reader.name(name, EVERY_MEANING);
  reader.site(SiteKind.Mention, node.start, value);
  if (!reader.namespace) reader.exportedNames.add(name);
  return value;
}

function addExport(reader: Reader, name: string, value: Expression): void {
  reader.hasDefaultExport ||= name === 'default' && !reader.namespace;
  if (!reader.namespace) return reader.facts.addExport(name, value);
  const member = reader.facts.declare(Kind.Import, name);
  member.flags = Flag.Static;
  member.value = value;
  (reader.namespace.members ??= []).push(member);
}

function nameOf(node: ast.ModuleExportName): string {
  return node.type === 'Identifier' ? node.name : node.value;
}
