import type { Expression } from '../facts/model.ts';
import type { SymbolDetails } from '../facts/outline.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { docstring, endOfCode, lastNameOf, stringContent, type Node } from './syntax.ts';

const HTTP_VERBS = /^(get|post|put|patch|delete|head|options|websocket)$/;

/** A `def` or a `class`, with what stands above it. */
export interface Definition {
  node: Node;
  name: string;
  /** The offset of the first decorator, or of the definition. */
  start: number;
  /** The expressions after each `@`. */
  decorators: Node[];
}

export function definitionOf(text: string, statement: Node): Definition | undefined {
  const isDecorated = statement.type === 'decorated_definition';
  const node = isDecorated ? statement.children.at(-1) : statement;
  const name = node?.children[0];
  if (!node || node.type === 'decorator' || name?.type !== 'identifier') return undefined;
  const decorators = isDecorated
    ? statement.children.flatMap((child) => (child.type === 'decorator' ? child.children : []))
    : [];
  return { node, name: textOf(text, name), start: statement.start, decorators };
}

export function describeDefinition(
  { text, file }: Frame,
  { node, name, start }: Definition,
): Omit<SymbolDetails, 'type'> {
  const body = childOfType(node, 'block');
  const lastOfHeader = node.children.at(body ? -2 : -1)!;
  // Only brackets, commas and comments can stand between the header's last node and its colon.
  const tail = text
    .slice(lastOfHeader.end, body?.start ?? node.end)
    .replace(/#.*/g, '')
    .split(':', 1)[0];
  return {
    name,
    start: file.lines.at(start),
    end: file.lines.at(endOfCode(node) - 1),
    signature: text.slice(node.start, lastOfHeader.end) + tail,
    doc: docstring(text, body?.children[0]),
  };
}

/** The last name of each decorator, as it is spelled where it was defined. */
export function decoratorNames({ text, file }: Frame, { decorators }: Definition): string[] {
  return decorators.map((decorator) => {
    const name = lastNameOf(text, decorator);
    const origin = decorator.type === 'identifier' ? file.origins.get(name) : undefined;
    return origin ? origin.slice(origin.lastIndexOf('.') + 1) : name;
  });
}

export function readDecorators(frame: Frame, { decorators }: Definition): Expression[] {
  return decorators.map((decorator) => readExpression(frame, decorator));
}

/** `@app.route(...)`, `@api_view(...)` and `@router.get("/path")`, but not `@mock.patch("module.name")`. */
export function isRouteDecorator(text: string, decorator: Node): boolean {
  if (decorator.type !== 'call') return false;
  const name = lastNameOf(text, decorator);
  if (name === 'route' || name === 'api_route' || name === 'api_view') return true;
  const first = decorator.children[1];
  const path = stringContent(text, first?.type === 'keyword_argument' ? first.children[1] : first)?.value;
  return HTTP_VERBS.test(name) && (path === '' || path?.startsWith('/') === true);
}
