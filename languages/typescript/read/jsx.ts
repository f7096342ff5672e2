import type * as ast from 'oxc-parser';
import { Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { readExpression } from './expressions.ts';
import type { Reader } from './reader.ts';
import { usesContext } from './syntax.ts';
import { readTypeArguments } from './types.ts';

/** An element calls its component, with its attributes and children as the first argument. */
export function readJsx(reader: Reader, node: ast.JSXElement | ast.JSXFragment): void {
  const { facts } = reader;
  let component = UNKNOWN;
  const readPart = (part: ast.JSXChild | ast.JSXAttributeValue | null, name: string): void => {
    if (part?.type === 'JSXElement' || part?.type === 'JSXFragment') return readJsx(reader, part);
    if (!part || !('expression' in part) || part.expression.type === 'JSXEmptyExpression') return;
    const isExpected = component && usesContext(part.expression);
    const context = isExpected ? facts.member(facts.positional(Op.ParameterOf, component, 0), name) : UNKNOWN;
    readExpression(reader, part.expression, context);
  };

  if (node.type === 'JSXElement') {
    const { name, attributes, typeArguments } = node.openingElement;
    const isIntrinsic = name.type === 'JSXIdentifier' && /^[a-z]|-/.test(name.name);
    if (!isIntrinsic) component = readComponent(reader, name);
    reader.site(SiteKind.Call, name.end - 1, component);
    readTypeArguments(reader, typeArguments);
    for (const attribute of attributes) {
      if (attribute.type === 'JSXSpreadAttribute') readExpression(reader, attribute.argument);
      else readPart(attribute.value, attribute.name.type === 'JSXIdentifier' ? attribute.name.name : '');
    }
  }
  for (const child of node.children) readPart(child, 'children');
}

function readComponent(reader: Reader, node: ast.JSXElementName): Expression {
  if (node.type === 'JSXNamespacedName') return UNKNOWN;
  if (node.type === 'JSXIdentifier') return node.name === 'this' ? reader.receiver.value : reader.name(node.name);
  const object = readComponent(reader, node.object);
  if (object !== reader.receiver.value) reader.site(SiteKind.Reference, node.start, object);
  return reader.facts.member(object, node.property.name);
}
