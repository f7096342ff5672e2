import { Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Scope } from '../../facts/scope.ts';
import { once } from '../../tree-sitter/frame.ts';
import { STANDARD_CRATES } from '../names.ts';
import { moduleNamed, type Frame } from './frame.ts';
import { isCapitalised, type Node } from './syntax.ts';
import { primitiveType, readType } from './types.ts';

/** Nothing links to these, unless the file gives the name another meaning. */
const PRELUDE = new Set(['Some', 'None', 'Ok', 'Err', 'Option', 'Vec', 'String', 'Box']);
const TYPE_OR_MODULE = Meaning.Type | Meaning.Namespace;

/** A module has a name of its own in a scope, since a function may be called the same. */
export function moduleName(name: string): string {
  return `${name}::`;
}

/** What a name or a path leads to. The types on the way become references, and the caller links its end. */
export function readPath(frame: Frame, node: Node, meaning: Meaning): Expression {
  const { facts } = frame;
  const [first, last] = node.children;
  if (!first) {
    const name = frame.nameOf(node);
    if (name === 'Self') return frame.self?.name ?? UNKNOWN;
    return nameInBlock(frame, name, meaning);
  }
  if (!last) return UNKNOWN;
  if (last.type === 'type_arguments') {
    for (const argument of last.children) readType(frame, argument);
    return readPath(frame, first, meaning);
  }
  const owner = readQualifier(frame, first, meaning);
  if (owner === UNKNOWN) return facts.member(UNKNOWN, frame.nameOf(last));
  const path = facts.member(facts.wrap(Op.Qualifier, owner), frame.nameOf(last));
  noteImport(frame, node, path);
  return path;
}

/** Adds a use of a path, at the line of its last name. */
export function linkPath(frame: Frame, kind: SiteKind, node: Node, path: Expression): void {
  const name = node.children.length ? '' : frame.nameOf(node);
  if (!PRELUDE.has(name) || frame.scope.find(name, Meaning.Value | Meaning.Type)) frame.site(kind, node.end - 1, path);
}

/** `Shape::Ring` and `Self::Ring`, as opposed to `shapes::Ring`. */
export function namesVariant(frame: Frame, node: Node): boolean {
  return /(?:^|::)\p{Lu}\w*(?:::<.*>)?::\p{Lu}\w*$/u.test(frame.nameOf(node));
}

/** The first name of a path that goes on. `free` is where one is looked for that the file does not bind. */
export function firstOfPath(frame: Frame, name: string, free: Scope = frame.scope): Expression {
  const { facts, module, scope } = frame;
  if (name === 'crate') return module.crate;
  if (name === 'self') return module.self;
  if (name === 'super') return module.parent;
  if (name === 'Self') return facts.wrap(Op.ClassOf, frame.self?.type ?? UNKNOWN);
  const declared = scope.find(moduleName(name), Meaning.Namespace);
  if (declared) return declared.next ? facts.name(scope, declared.name, Meaning.Namespace) : declared.value;
  const bound = scope.find(name, TYPE_OR_MODULE);
  if (bound) {
    const path = nameInBlock(frame, name, TYPE_OR_MODULE);
    return bound.kind === Kind.TypeParameter ? facts.wrap(Op.ClassOf, facts.generic(Op.Instance, path)) : path;
  }
  const primitive = primitiveType(frame, name);
  if (primitive) return facts.wrap(Op.ClassOf, primitive);
  const isCrate = STANDARD_CRATES.test(name) || (!frame.hasGlobs && !isCapitalised(name));
  return isCrate ? moduleNamed(frame.file, name) : facts.name(free, name, TYPE_OR_MODULE);
}

/** A block's glob hides what is bound around the block, but not what the block itself binds. */
function nameInBlock({ facts, scope, blockGlobs }: Frame, name: string, meaning: Meaning): Expression {
  let expression = facts.name(scope, name, meaning);
  const bound = blockGlobs.length > 0 && isCapitalised(name) && scope.find(name, meaning);
  for (const { source, around } of bound ? blockGlobs : []) {
    if (around?.find(name, meaning) !== bound) continue;
    expression = facts.pair(Op.Unqualified, facts.member(facts.wrap(Op.Qualifier, source), name), expression);
  }
  return expression;
}

function readQualifier(frame: Frame, node: Node, meaning: Meaning): Expression {
  const { facts } = frame;
  const [first, last] = node.children;
  if (node.type === 'bracketed_type') {
    // `<T as Trait>::method` is the trait's, whatever else `T` calls by that name.
    const [type, trait] = (first?.type === 'qualified_type' ? first : node).children.map((each) =>
      readType(frame, each),
    );
    return facts.wrap(Op.ClassOf, (meaning === Meaning.Value && trait) || type || UNKNOWN);
  }
  if (last?.type === 'type_arguments') return facts.wrap(Op.ClassOf, readType(frame, node));
  // `::name` is a crate.
  if (first && !last) return moduleNamed(frame.file, frame.nameOf(first));
  const name = frame.nameOf(last ?? node);
  if (first && isCapitalised(frame.nameOf(first).split('::').at(-1)!)) {
    return facts.wrap(Op.ClassOf, readType(frame, node));
  }
  const path = first
    ? facts.member(facts.wrap(Op.Qualifier, readQualifier(frame, first, meaning)), name)
    : firstOfPath(frame, name);
  if (isCapitalised(name) && name !== 'Self' && frame.scope.find(name, Meaning.Type)?.kind !== Kind.TypeParameter) {
    linkPath(frame, SiteKind.TypeReference, node, path);
  }
  return path;
}

/** A path from the crate's root or from another crate needs no `use`, and imports all the same. */
function noteImport(frame: Frame, node: Node, path: Expression): void {
  if (isCapitalised(frame.code[node.start]!)) return;
  const [modules, first] = /^(?:::)?([a-z]\w*)(?:::[a-z]\w*)*(?=::)/.exec(frame.nameOf(node)) ?? [];
  if (!modules || first === 'self' || STANDARD_CRATES.test(first!) || primitiveType(frame, first!)) return;
  if (frame.scope.find(first!, Meaning.Namespace) || frame.scope.find(moduleName(first!), Meaning.Namespace)) return;
  once(frame.file, `import ${frame.module.self} ${modules}`, () => {
    frame.facts.addSite(SiteKind.Import, undefined, frame.lineOf(node.start), frame.facts.keyword(path, modules));
    return path;
  });
}
