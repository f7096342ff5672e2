import type * as ast from 'oxc-parser';
import { UNKNOWN } from '../../facts/model.ts';
import type { Declaration, Scope } from '../../facts/scope.ts';
import { documentedType, tagsBefore } from '../jsdoc/annotations.ts';
import { exportValue, peelExports } from './commonjs.ts';
import { define } from './definitions.ts';
import { readExpression } from './expressions.ts';
import { bindPattern } from './patterns.ts';
import type { Reader } from './reader.ts';
import { isRequired } from './syntax.ts';
import { readType } from './types.ts';

interface Visibility {
  exported?: boolean;
  /** A loop's counter is no symbol, even outside a function. */
  isLocal?: boolean;
}

export function readVariables(
  reader: Reader,
  node: ast.VariableDeclaration,
  statement: ast.Span,
  { exported, isLocal = Boolean(reader.frame) }: Visibility,
): void {
  const scope = node.kind === 'var' ? reader.hoistingScope : reader.scope;
  for (const declarator of node.declarations) {
    const { id, init } = declarator;
    const span = {
      start: declarator === node.declarations[0] ? statement.start : declarator.start,
      end: declarator.end,
    };
    const isImport = init !== null && !id.typeAnnotation && isRequired(init);
    if (id.type === 'Identifier' && !isImport) {
      const declaration = readVariable(reader, id, init, span, scope, { exported, isLocal });
      if (exported) reader.publish(declaration);
      continue;
    }
    const tags = tagsBefore(reader, span.start);
    const type = id.typeAnnotation
      ? readType(reader, id.typeAnnotation.typeAnnotation)
      : documentedType(reader, tags, 'type');
    const value = init ? readExpression(reader, init, type) : UNKNOWN;
    const source = id.typeAnnotation || (type && !isImport) ? type : value;
    bindPattern(reader, id, source, { scope, isImport, exported, statement: isLocal ? undefined : span });
  }
}

function readVariable(
  reader: Reader,
  { name, typeAnnotation }: ast.BindingIdentifier,
  init: ast.Expression | null,
  span: ast.Span,
  scope: Scope,
  { exported, isLocal }: Visibility,
): Declaration {
  const exportNames: string[] = [];
  const declaration = define(reader, {
    name,
    span,
    value: init && peelExports(reader, init, exportNames),
    annotation: typeAnnotation,
    parent: reader.parent,
    home: scope,
    scope,
    isMember: false,
    showsData: !isLocal,
    exported: exported || exportNames.length > 0,
  });
  for (const exportName of exportNames) exportValue(reader, exportName, reader.name(name), name);
  return declaration;
}
