import { Kind, Meaning, Note, Op, SiteKind } from '../facts/model.ts';
import type { Declaration } from '../facts/scope.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import { readTypeParameters, readTypes } from './annotations.ts';
import { describeDefinition, readDecorators, type Definition } from './definitions.ts';
import { noteDeprecation } from './deprecations.ts';
import { readExpression } from './expressions.ts';
import { addFieldAccess } from './field-access.ts';
import { Frame, type EnclosingClass } from './frame.ts';
import { addSymbol, bindName, lookUpType, standardName } from './names.ts';
import { readBlock } from './statements.ts';
import { lastNameOf, pathOf, type Node } from './syntax.ts';

/** Bases that add no members, and would only blur the order of the others. */
const MARKER_BASES = new Set(['Generic', 'Protocol', 'object', 'ABC']);

export function readClass(outer: Frame, definition: Definition): void {
  const { facts, text } = outer;
  const { node, name } = definition;
  const symbol = addSymbol(outer, { ...describeDefinition(outer, definition), type: 'Class' });
  noteDeprecation(outer, definition, symbol);
  const { owner } = outer;
  outer.owner = symbol;
  const decorators = readDecorators(outer, definition);

  // Type parameters have a scope around the class body, where its methods can see them.
  const parameterList = childOfType(node, 'type_parameter');
  const header = parameterList ? new Frame(outer.file, 'function', outer) : outer;
  let typeParameters = readTypeParameters(header, parameterList);
  const baseNodes = node.children.slice(1).filter((child) => child !== parameterList && child.type !== 'block');
  const bases = baseNodes.flatMap((base) => {
    const [head, ...items] = base.type === 'subscript' ? base.children : [base];
    if (MARKER_BASES.has(standardName(header, head))) {
      if (items.length > 0) typeParameters = items.map((item) => typeVariable(header, item));
      return [];
    }
    const value = readExpression(header, head, SiteKind.Extends);
    if (base.type === 'keyword_argument') return [];
    return [facts.generic(Op.Instance, value, readTypes(header, items))];
  });
  outer.owner = owner;

  const declaration = bindName(outer, Kind.Class, name);
  declaration.symbol = symbol;
  declaration.line = outer.lineOf(node);
  declaration.bases = bases;
  declaration.typeParameters = typeParameters;
  for (const decorator of decorators) facts.note(Note.Decorator, declaration, decorator);
  for (const { type, children } of baseNodes) {
    const [keyword, value] = children;
    if (type !== 'keyword_argument' || !keyword || value?.type !== 'true') continue;
    // `table=True` is all that tells a SQLModel with a table from one without.
    facts.note(Note.Held, declaration, facts.text(textOf(text, keyword)));
  }

  const baseNames = baseNodes.map((base) => lastNameOf(text, base));
  const enclosingClass: EnclosingClass = {
    declaration,
    isEnum: baseNames.some((base) => /^(Int|Str|Repr)?(Enum|Flag)$|^(Text|Integer)Choices$/.test(base)),
    holdsTests: [name, ...baseNames].some((part) => /^Test|Test(s|Case)?$/.test(part)),
    attributes: [],
  };
  const frame = new Frame(outer.file, 'class', header);
  frame.symbol = frame.owner = symbol;
  frame.enclosingClass = enclosingClass;
  frame.receiver = undefined;
  readBlock(frame, childOfType(node, 'block'));
  addAttributeSymbols(frame, enclosingClass);
  if (baseNames.includes('NamedTuple')) addFieldAccess(facts, declaration, 'position');
  if (baseNames.includes('TypedDict')) addFieldAccess(facts, declaration, 'name');
}

function addAttributeSymbols(frame: Frame, { attributes }: EnclosingClass): void {
  const symbols = new Map<string, Declaration['symbol']>();
  for (const { declaration, details } of attributes) {
    const { name } = declaration;
    declaration.symbol = symbols.get(name) ?? frame.scope.own(name)?.symbol ?? addSymbol(frame, details);
    symbols.set(name, declaration.symbol);
  }
}

/** The declaration of a name in `Generic[...]`. For an imported one, that is its import. */
function typeVariable(frame: Frame, node: Node): Declaration {
  const name = pathOf(frame.text, node) ?? '';
  const declaration = frame.scope.find(name, Meaning.Type);
  if (declaration) frame.addSite(SiteKind.TypeReference, node, lookUpType(frame, name));
  return declaration ?? frame.facts.declare(Kind.TypeParameter, name);
}
