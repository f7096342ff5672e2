import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { markDeprecated } from '../marks/deprecations.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import { decoratorNames, type Definition } from './definitions.ts';
import type { Frame, SourceFile } from './frame.ts';
import { docstring, lastNameOf, type Node, pathOf, stringsIn } from './syntax.ts';

/** Subclasses live in other files, so they are known by their names: `RemovedInNextVersionWarning`. */
const CATEGORY = /Deprecat|^RemovedIn|^RemovedAfter/;
/** Such a function warns on behalf of its caller, about something else. */
const HELPER = /warn|deprecat|^__getattr__$/i;
const CONSTRUCTORS = new Set(['__init__', '__new__', '__init_subclass__']);
const DIRECTIVE = /^\.\. (?:version-)?deprecated::(.*(?:\n+[ \t]+\S.*)*)/m;
const ABOUT_A_PART = /\b(?:parameter|argument|keyword|kwarg|option|passing|attribute)s?\b/i;

/** Reading deprecations is worth it only for a text that passes this. */
export function mayDeprecate(text: string): boolean {
  return text.includes('eprecat') || text.includes('Removed');
}

/** Notes whether a `def` or `class` in `outer` is deprecated as a whole. */
export function noteDeprecation(outer: Frame, definition: Definition, symbol: OutlineSymbol): void {
  const { file } = outer;
  if (!file.deprecations) return;
  const decorators = decoratorNames(outer, definition);
  if (decorators.includes('setter') || decorators.includes('deleter')) return;
  const body = childOfType(definition.node, 'block')?.children ?? [];
  const decorator = definition.decorators.find((node) =>
    /\bdeprecated$/.test(originOf(file, node.type === 'call' ? node.children[0] : node) ?? ''),
  );
  const isFunction = definition.node.type === 'function_definition';
  const isHelper = outer.kind === 'function' || HELPER.test(definition.name);
  const warned = isFunction && !isHelper ? warnedAdvice(file, body, parameterNames(file, definition)) : undefined;
  const warnsOfClass = outer.kind === 'class' && CONSTRUCTORS.has(definition.name);
  if (warnsOfClass && outer.symbol) {
    // A class may forbid subclasses and yet be in good standing itself.
    const isOfUse =
      definition.name !== '__init_subclass__' || warned?.replace(/^The |`/g, '').startsWith(outer.symbol.name);
    if (isOfUse) markDeprecated(outer.symbol, warned);
  }
  const said = [
    decorator && messageIn(file.text, decorator),
    documentedAdvice(file.text, body[0]),
    warnsOfClass ? undefined : warned,
  ].filter((advice) => advice !== undefined);
  file.deprecations.note(symbol, said.find(Boolean) ?? said[0], decorators.includes('overload'));
}

export function moduleAdvice(file: SourceFile, statements: readonly Node[]): string | undefined {
  return documentedAdvice(file.text, statements[0]) ?? warnedAdvice(file, statements, []);
}

/** An indented directive belongs to one parameter, and so does one whose first sentence speaks of such a thing. */
function documentedAdvice(text: string, first: Node | undefined): string | undefined {
  const advice = DIRECTIVE.exec(docstring(text, first) ?? '')?.[1]?.trim();
  if (advice === undefined || ABOUT_A_PART.test(advice.split(/\.\s/, 1)[0]!)) return undefined;
  return advice.replace(/^v?\d\S*/, 'Since $&.');
}

/** The message of a deprecation warning that every run of these statements gives. */
function warnedAdvice(file: SourceFile, statements: readonly Node[], parameters: string[]): string | undefined {
  const { text } = file;
  for (const statement of statements) {
    if (canReturn(statement)) return undefined;
    if (statement.type !== 'call' || originOf(file, statement.children[0]) !== 'warnings.warn') continue;
    const message = argumentOf(text, statement, 'message', 1);
    const category = argumentOf(text, statement, 'category', 2) ?? (message?.type === 'call' ? message : undefined);
    if (!message || !isDeprecation(text, lastNameOf(text, category))) continue;
    const written = message.type === 'identifier' ? (assignedTo(text, message, statements) ?? message) : message;
    // A message that its caller supplies is about whatever that caller names.
    return namesIn(text, written).some((name) => parameters.includes(name)) ? undefined : messageIn(text, written);
  }
  return undefined;
}

function isDeprecation(text: string, category: string, depth = 0): boolean {
  if (CATEGORY.test(category)) return true;
  const bases = category && depth < 5 && new RegExp(String.raw`^class ${category}\(([^)]*)`, 'm').exec(text)?.[1];
  return (bases || '').match(/\w+/g)?.some((base) => isDeprecation(text, base, depth + 1)) ?? false;
}

function originOf({ text, origins }: SourceFile, callee: Node | undefined): string | undefined {
  return pathOf(text, callee)?.replace(/^[^.]+/, (name) => origins.get(name) ?? name);
}

function argumentOf(text: string, call: Node, keyword: string, position: number): Node | undefined {
  const isNamed = ({ type, children }: Node): boolean =>
    type === 'keyword_argument' && lastNameOf(text, children[0]) === keyword;
  const positional = call.children[position];
  return call.children.find(isNamed)?.children[1] ?? (positional?.type === 'keyword_argument' ? undefined : positional);
}

function assignedTo(text: string, name: Node, statements: readonly Node[]): Node | undefined {
  const assigns = ({ type, children, end }: Node): boolean =>
    type === 'assignment' && end < name.start && pathOf(text, children[0]) === textOf(text, name);
  return statements.findLast(assigns)?.children.at(-1);
}

function parameterNames({ text }: SourceFile, { node }: Definition): string[] {
  const parameters = childOfType(node, 'parameters')?.children ?? [];
  return parameters.flatMap((item) => namesIn(text, item)[0] ?? []).filter((name) => name !== 'self' && name !== 'cls');
}

function namesIn(text: string, node: Node): string[] {
  return node.type === 'identifier' ? [textOf(text, node)] : node.children.flatMap((child) => namesIn(text, child));
}

function canReturn({ type, children }: Node): boolean {
  return type === 'return_statement' || (type !== 'function_definition' && children.some(canReturn));
}

/** The strings in an expression, as they are written. */
function messageIn(text: string, node: Node): string {
  if (node.type === 'call')
    return node.children
      .map((child) => messageIn(text, child))
      .join(' ')
      .trim();
  return stringsIn(node)
    .map((string) => /^\w*("""|'''|"|')([^]*)\1$/.exec(textOf(text, string))?.[2] ?? '')
    .join('')
    .replace(/\\n|\\\n/g, ' ')
    .replace(/\\(?=['"])/g, '');
}
