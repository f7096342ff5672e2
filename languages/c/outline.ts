import type { Node } from 'web-tree-sitter';
import type { SymbolType } from '../../contracts/graph.ts';
import { outlineExtractor } from '../outlined/extract.ts';
import {
  type Callee,
  childOfType,
  type Definition,
  named,
  oncePerNode,
  type OutlineTable,
  type Place,
} from '../tree-sitter/outline-table.ts';
import { preprocess } from './preprocess.ts';

const RECORDS = ['struct_specifier', 'union_specifier', 'class_specifier'];
const SUITE_MACRO = /^(?:TYPED_)?TEST(?:_[FP])?$/;
const MACRO_NAME = /^_*[A-Z][A-Z\d_]*$/;
const CALL_IN_MACRO = /\b(?!(?:if|for|while|switch|return|sizeof|defined)\b)[A-Za-z_]\w*(?=\s*\()/g;

const C: OutlineTable = {
  grammar: 'c',
  prepare: preprocess,
  definitions: {
    function_definition: functionIn,
    compound_statement: blockAfterMacro,
    declaration: declaredIn,
    field_declaration: declaredIn,
    type_definition: aliasesIn,
    struct_specifier: recordIn('Class'),
    union_specifier: recordIn('Class'),
    enum_specifier: recordIn('Type'),
    enumerator: constantIn,
    preproc_function_def: (node) => macroIn(node, 'Function'),
    // One without a value is a switch, or the guard of a header.
    preproc_def: (node) => (node.childForFieldName('value')?.text.trim() ? macroIn(node, 'Variable') : undefined),
  },
  functions: ['compound_statement'],
  wrappers: ['template_declaration'],
  comments: ['comment'],
  calls: {
    call_expression: (node) => lastNameOf(node.childForFieldName('function')),
    preproc_arg: (node) => node.text.match(CALL_IN_MACRO) ?? [],
  },
  imports: {
    preproc_include(node) {
      const written = node.childForFieldName('path')?.text ?? '';
      if (!/^["<]/.test(written)) return written ? [{ specifier: written, form: 'computed' }] : [];
      return [{ specifier: written.slice(1, -1), form: written[0] === '"' ? 'quoted' : undefined }];
    },
  },
};

const CPP: OutlineTable = {
  ...C,
  grammar: 'cpp',
  definitions: {
    ...C.definitions,
    class_specifier: recordIn('Class'),
    alias_declaration: (node, { isLocal }) => (isLocal ? undefined : named(node, 'Type')),
    concept_definition: (node) => named(node, 'Type'),
  },
  calls: {
    ...C.calls,
    new_expression: (node) => lastNameOf(node.childForFieldName('type')),
    // `Lock lock(&mutex)` makes an instance.
    init_declarator: (node) =>
      node.childForFieldName('value')?.type === 'argument_list'
        ? lastNameOf(node.parent!.childForFieldName('type'))
        : [],
  },
};

export const extractC = outlineExtractor(C);
export const extractCpp = outlineExtractor(CPP);

interface Declarator {
  name: string;
  /** What is written before the name, with `::`. */
  scopes: string[];
  /** Absent for a variable, even one that points to a function. */
  parameters: Node | undefined;
}

function functionIn(node: Node, place: Place): Definition | undefined {
  // In a body, it is a loop that a macro makes.
  if (place.isLocal && place.inside !== 'Class') return undefined;
  const declarator = declaratorOf(node.childForFieldName('declarator'));
  if (!declarator?.parameters) return madeByMacro(node.text.split('{', 1)[0]!);
  const initialisers = node.namedChildren.find(({ type }) => type === 'field_initializer_list');
  const body = initialisers ?? node.childForFieldName('body');
  const { name } = declarator;
  if (
    !MACRO_NAME.test(name) ||
    node.childForFieldName('type') ||
    name === place.container?.name ||
    declarator.scopes.length
  ) {
    return { ...defined(node, declarator, place), body };
  }
  return madeByMacro(node.text.slice(0, (body?.startIndex ?? node.endIndex) - node.startIndex));
}

/** Where its arguments are no parameters, the grammars take the head of such a function for a call. */
function blockAfterMacro(node: Node, { isLocal }: Place): Definition | undefined {
  const head = isLocal ? null : node.previousNamedSibling;
  const definition = head?.type === 'expression_statement' ? madeByMacro(head.text) : undefined;
  return definition && { ...definition, head: head! };
}

/** A function whose head is a macro, such as `TEST(Suite, Case)` or `HANDLER(open)`. */
function madeByMacro(signature: string): Definition | undefined {
  const [, macro, written = ''] = /^([A-Z][A-Z\d_]*)\s*\(([^]*)\)\s*$/.exec(signature) ?? [];
  if (!macro) return undefined;
  const words = written.match(/"[^"]*"|\w+/g) ?? [];
  const made = { type: 'Function', signature, exported: true } as const;
  if (!/(?:^|_)(?:TEST|SCENARIO)(?:_|$)/.test(macro) || !words[0])
    return { ...made, name: `${macro}(${words.join(', ')})` };
  const test = { ...made, role: 'test', exported: false } as const;
  return SUITE_MACRO.test(macro) && words[1]
    ? { ...test, name: words[1], owners: [words[0]] }
    : { ...test, name: words[0].replaceAll('"', '') || macro };
}

function declaredIn(node: Node, place: Place): Definition[] {
  if ((place.isLocal && place.inside !== 'Class') || node.parent?.type === 'friend_declaration') return [];
  const hasType = node.childForFieldName('type') !== null;
  return node.childrenForFieldName('declarator').flatMap((written) => {
    const declarator = declaratorOf(written);
    // Without a type it is a constructor, a destructor or a conversion, or else the use of a macro.
    if (!declarator || (!hasType && MACRO_NAME.test(declarator.name) && declarator.name !== place.container?.name))
      return [];
    const isDeclaration =
      declarator.parameters !== undefined || hasSpecifier(node, 'extern') || place.inside === 'Class';
    return { ...defined(node, declarator, place), body: written.childForFieldName('value'), isDeclaration };
  });
}

function defined(node: Node, { name, scopes, parameters }: Declarator, { inside, container }: Place): Definition {
  const owners = scopes.filter((scope) => isClass(scope, node));
  const isMember = owners.length > 0 || (inside !== undefined && node.parent?.type !== 'friend_declaration');
  return {
    name,
    owners,
    type: parameters ? (isMember ? 'Method' : 'Function') : isMember ? 'Property' : 'Variable',
    exported: inside === 'Class' ? isPublic(node) : !hasSpecifier(node, 'static') && !isInAnonymousNamespace(node),
    role: parameters && name === (owners.at(-1) ?? container?.name) ? 'constructor' : undefined,
  };
}

/** Where the file does not show what a scope is, a name in lower case is a namespace by convention. */
function isClass(scope: string, node: Node): boolean {
  const { classes, namespaces } = scopesShownIn(node.tree.rootNode);
  return classes.has(scope) || (!namespaces.has(scope) && /^[A-Z]/.test(scope));
}

const scopesShownIn = oncePerNode((root) => {
  const [classes, namespaces] = [new Set<string>(), new Set<string>()];
  /** The first scope in which each function's name is defined. */
  const homes = new Map<string, string>();
  const likely = new Set(root.descendantsOfType('type_identifier').map(({ text }) => text));
  for (const node of root.descendantsOfType([
    ...RECORDS,
    'function_definition',
    'namespace_definition',
    'using_declaration',
  ])) {
    if (node.type === 'function_definition') {
      const declarator = declaratorOf(node.childForFieldName('declarator'));
      const scope = declarator?.scopes.at(-1);
      if (!scope) continue;
      if (!classes.has(scope) && canOnlyBeMember(node, declarator!)) classes.add(scope);
      // Inside a namespace, what still needs a scope is nearly always a member.
      if (node.parent?.parent?.type === 'namespace_definition' && !/^(?:detail|internal|std)$/.test(scope))
        likely.add(scope);
      // Without their scopes, `queue::push` and `stack::push` would be one symbol.
      const home = homes.get(declarator!.name) ?? scope;
      homes.set(declarator!.name, home);
      if (home !== scope) likely.add(home).add(scope);
    } else if (RECORDS.includes(node.type)) classes.add(declaratorOf(node.childForFieldName('name'))?.name ?? '');
    else {
      const written = node.childForFieldName('name')?.text ?? /^using\s+namespace\s([^;]*)/.exec(node.text)?.[1];
      for (const name of written?.match(/\w+/g) ?? []) namespaces.add(name);
    }
  }
  for (const name of likely) if (!namespaces.has(name)) classes.add(name);
  return { classes, namespaces };
});

/** A constructor, a destructor, a member of a template, a `const` method, or one that uses `this`. */
function canOnlyBeMember(definition: Node, { name, scopes, parameters }: Declarator): boolean {
  const head = definition.childForFieldName('declarator')!;
  return (
    name.replace('~', '') === scopes.at(-1) ||
    head.text.split('(', 1)[0]!.includes('>::') ||
    childOfType(parameters?.parent, 'type_qualifier', 'ref_qualifier') !== undefined ||
    definition.descendantsOfType('this').length > 0
  );
}

/** The constants of an enum without a name belong to what is around it. */
function constantIn(node: Node, { container, inside, isLocal }: Place): Definition | undefined {
  if (inside === 'Type') return named(node, 'Property', { exported: container!.exported });
  if (isLocal) return undefined;
  return inside === 'Class' ? named(node, 'Property') : named(node, 'Variable', { standsAlone: true });
}

function recordIn(type: SymbolType): (node: Node, place: Place) => Definition | undefined {
  return (node) => {
    const body = node.childForFieldName('body');
    // In `typedef struct { … } Name`, the alias is the symbol.
    if (!body || (node.parent?.type === 'type_definition' && aliasOfRecord(node.parent))) return undefined;
    const { name, scopes: owners } = declaratorOf(node.childForFieldName('name')) ?? {};
    // `struct Name { … } instance` defines the type beside the variable.
    const standsAlone = node.parent?.type === 'declaration' || node.parent?.type === 'type_definition';
    return name ? { name, owners, type, body, exported: true, standsAlone } : undefined;
  };
}

function aliasesIn(node: Node, { isLocal }: Place): Definition[] {
  if (isLocal) return [];
  const inner = node.childForFieldName('type');
  const body = inner?.childForFieldName('body');
  const record = aliasOfRecord(node);
  if (record) {
    const signature = `typedef ${inner!.text.slice(0, body!.startIndex - inner!.startIndex).trim()} { … } ${record}`;
    return [{ name: record, type: RECORDS.includes(inner!.type) ? 'Class' : 'Type', signature, exported: true }];
  }
  return node.childrenForFieldName('declarator').flatMap((written) => {
    const name = declaratorOf(written)?.name;
    return name ? { name, type: 'Type', body, exported: true, isDeclaration: true } : [];
  });
}

function aliasOfRecord(alias: Node): string | undefined {
  const first = alias.childForFieldName('declarator');
  const hasBody = alias.childForFieldName('type')?.childForFieldName('body');
  return hasBody && first?.childCount === 0 ? first.text : undefined;
}

function macroIn(node: Node, type: SymbolType): Definition | undefined {
  const body = type === 'Function' ? node.childForFieldName('value') : undefined;
  return named(node, type, { body, standsAlone: true, home: 'macro' });
}

/** The name lies innermost, and it is a function's when the nearest thing around it is a list of parameters. */
function declaratorOf(outermost: Node | null): Declarator | undefined {
  const scopes: string[] = [];
  let parameters: Node | undefined;
  for (let node = outermost; node;) {
    const { type } = node;
    if (type === 'qualified_identifier') {
      const scope = node.childForFieldName('scope');
      if (scope) scopes.push((scope.childForFieldName('name') ?? scope).text);
      node = node.childForFieldName('name');
    } else if (type.startsWith('template_')) node = node.childForFieldName('name');
    else if (type === 'operator_cast') {
      return { name: node.text.split('(', 1)[0]!.trim().replaceAll('::', ' '), scopes, parameters: node };
    } else if (type.endsWith('declarator')) {
      if (type === 'function_declarator') parameters = node.childForFieldName('parameters') ?? undefined;
      else if (type === 'pointer_declarator' || type === 'array_declarator') parameters = undefined;
      const isFirst = type === 'attributed_declarator';
      node = node.childForFieldName('declarator') ?? (isFirst ? node.firstNamedChild : node.lastNamedChild);
    } else
      return /identifier$|_name$|^primitive_type$/.test(type) && node.text
        ? { name: node.text, scopes, parameters }
        : undefined;
  }
  return undefined;
}

function lastNameOf(outermost: Node | null): Callee {
  let node = outermost;
  while (node && !/^(?:field_|type_)?identifier$/.test(node.type)) {
    node = node.childForFieldName('field') ?? node.childForFieldName('name');
  }
  return node;
}

const specifiersOf = oncePerNode((node) =>
  node.namedChildren.filter(({ type }) => type === 'storage_class_specifier').map(({ text }) => text),
);

function hasSpecifier(node: Node, word: string): boolean {
  return specifiersOf(node).includes(word);
}

const accessLabelsIn = oncePerNode((list) => list.namedChildren.filter(({ type }) => type === 'access_specifier'));

function isPublic(member: Node): boolean {
  const node = member.parent?.type === 'template_declaration' ? member.parent : member;
  const list = node.parent;
  const last = list && accessLabelsIn(list).findLast(({ startIndex }) => startIndex < node.startIndex);
  return last ? last.text === 'public' : list?.parent?.type !== 'class_specifier';
}

function isInAnonymousNamespace(node: Node): boolean {
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (outer.type === 'namespace_definition' && !outer.childForFieldName('name')) return true;
  }
  return false;
}
