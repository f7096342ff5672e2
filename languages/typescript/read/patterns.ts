import type * as ast from 'oxc-parser';
import { Flag, Kind, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Scope } from '../../facts/scope.ts';
import { readExpression } from './expressions.ts';
import type { Reader } from './reader.ts';
import { keyName } from './syntax.ts';

interface Binding {
  scope: Scope;
  /** The names come from `require`. */
  isImport?: boolean;
  exported?: boolean;
  /** The module-level statement that binds the names. */
  statement?: ast.Span;
}

type Pattern = ast.BindingPattern | ast.AssignmentTargetMaybeDefault;

/** Declares each name in a pattern, with the part of `value` that it takes. */
export function bindPattern(reader: Reader, pattern: ast.BindingPattern, value: Expression, binding: Binding): void {
  const { scope, isImport, exported, statement } = binding;
  destructure(reader, pattern, value, (target, part, isProperty) => {
    const { name } = target as ast.BindingIdentifier;
    const declaration = reader.declareValue(isImport ? Kind.Import : Kind.Variable, name, scope);
    declaration.value = part;
    // A property that is taken out of an object is still that property, so uses lead there.
    if (statement && (exported || !isProperty) && !isImport) {
      if (isProperty) declaration.flags = Flag.Forwards;
      const symbol = { name, type: 'Variable', span: statement, headEnd: pattern.end, exported } as const;
      declaration.symbol = reader.addSymbol(reader.parent, scope, symbol);
    }
    if (exported) reader.publish(declaration);
  });
}

/** Calls `take` for each target in a pattern. */
export function destructure(
  reader: Reader,
  pattern: Pattern,
  value: Expression,
  take: (target: Pattern, part: Expression, isProperty: boolean) => void,
  isProperty = false,
): void {
  const { facts } = reader;
  switch (pattern.type) {
    case 'AssignmentPattern': {
      const fallback = readExpression(reader, pattern.right, value);
      return destructure(reader, pattern.left, value || facts.union([fallback, facts.nothing]), take, isProperty);
    }
    case 'ObjectPattern':
      for (const property of pattern.properties) {
        if (property.type === 'RestElement') {
          destructure(reader, property.argument, facts.union([value, facts.nothing]), take);
          continue;
        }
        const name = keyName(property.key, property.computed);
        if (property.computed) readExpression(reader, property.key as ast.Expression);
        const part = value && name !== undefined ? facts.member(value, name) : UNKNOWN;
        reader.site(SiteKind.Reference, property.start, part);
        destructure(reader, property.value, part, take, true);
      }
      return;
    case 'ArrayPattern':
      for (const [position, element] of pattern.elements.entries()) {
        if (element?.type === 'RestElement') {
          destructure(reader, element.argument, facts.builtin('Array', [facts.wrap(Op.Element, value)]), take);
        } else if (element) {
          destructure(reader, element, value && facts.pair(Op.Index, value, facts.integer(position)), take);
        }
      }
      return;
    default:
      take(pattern, value, isProperty);
  }
}
