// The members that Lombok generates. A call of an accessor, or of a builder's setter, ends at the field.
import { Flag, Kind, Op } from '../../facts/model.ts';
import { annotationsOf } from './annotations.ts';
import { modifiersOf } from './definitions.ts';
import type { Field } from './fields.ts';
import type { EnclosingClass } from './frame.ts';
import { addMethod, hasMethod } from './implicit.ts';
import { childOfType, textOf, type Node } from './syntax.ts';

const LOGGER = /^(?:Slf4j|XSlf4j|Log|Log4j2?|CommonsLog|JBossLog|Flogger|CustomLog)$/;

interface Accessor {
  name: string;
  /** A `chained` one takes a value and gives the object. */
  kind: 'getter' | 'setter' | 'chained';
}

/** Before any body is read, since a class calls its own accessors by their bare names. */
export function declareLombokNames(enclosing: EnclosingClass, classNode: Node, fields: readonly Field[]): void {
  const { frame, methodNames } = enclosing;
  const annotations = [...annotationsOf(frame.text, classNode).keys()];
  for (const field of fields) for (const { name } of accessorsOf(frame.text, classNode, field)) methodNames.add(name);
  if (annotations.some((name) => name.endsWith('Builder'))) methodNames.add('builder').add('toBuilder');
  if (annotations.some((name) => LOGGER.test(name))) frame.declare(Kind.Variable, 'log').type = frame.builtin('Logger');
}

export function addLombokMembers(enclosing: EnclosingClass, classNode: Node, fields: readonly Field[]): void {
  const { frame, declaration, self } = enclosing;
  for (const field of fields) {
    const { type, symbol, line } = field.declaration;
    for (const { name, kind } of accessorsOf(frame.text, classNode, field)) {
      const parameters = kind === 'getter' ? [] : [type];
      if (hasMethod(declaration, name, parameters.length)) continue;
      const result = { getter: type, setter: frame.facts.nothing, chained: self }[kind];
      Object.assign(addMethod(frame, declaration, name, result, parameters), { symbol, line });
    }
  }
  addBuilder(enclosing, classNode, fields);
}

function accessorsOf(text: string, classNode: Node, { node, declaration: { name } }: Field): Accessor[] {
  if (node.type !== 'field_declaration') return [];
  const modifiers = modifiersOf(text, node);
  const inherited = modifiers.includes('static') ? [] : annotationsOf(text, classNode);
  const annotations = new Map([...inherited, ...annotationsOf(text, node)]);
  const written = (annotation: string): string =>
    annotations.has(annotation) ? textOf(text, annotations.get(annotation)!) : '';
  const asks = (own: string, ...wider: string[]): boolean =>
    // On a field, `@Value` is Spring's.
    annotations.has(own) ? !written(own).includes('NONE') : wider.some((each) => new Map(inherited).has(each));
  const isFluent = /fluent\s*=\s*true/.test(written('Accessors'));
  const isChained = /chain\s*=\s*true/.test(written('Accessors')) || (isFluent && !/chain/.test(written('Accessors')));
  const isBoolean = !!childOfType(node, 'boolean_type');
  const stem = isBoolean && /^is\p{Lu}/u.test(name) ? name.slice(2) : name[0]!.toUpperCase() + name.slice(1);
  const accessors: Accessor[] = [];
  if (asks('Getter', 'Data', 'Value')) {
    accessors.push({ name: isFluent ? name : (isBoolean ? 'is' : 'get') + stem, kind: 'getter' });
  }
  if (asks('Setter', 'Data') && !modifiers.includes('final')) {
    accessors.push({ name: isFluent ? name : `set${stem}`, kind: isChained ? 'chained' : 'setter' });
  }
  if (asks('With')) accessors.push({ name: `with${stem}`, kind: 'chained' });
  return accessors;
}

function addBuilder({ frame, declaration }: EnclosingClass, classNode: Node, fields: readonly Field[]): void {
  const { facts, text } = frame;
  const constructors = classNode.children.at(-1)!.children.filter(({ type }) => type === 'constructor_declaration');
  const annotations = new Map([classNode, ...constructors].flatMap((node) => [...annotationsOf(text, node)]));
  if (!annotations.has('Builder') && !annotations.has('SuperBuilder')) return;
  const name = `${declaration.name}Builder`;
  let builder = declaration.members!.find((member) => member.kind === Kind.Class && member.name === name);
  if (!builder) declaration.members!.push((builder = facts.declare(Kind.Class, name)));
  builder.members ??= [];
  const self = facts.receiver(Op.This, builder);
  if (annotations.has('SuperBuilder')) {
    const superclass = childOfType(classNode, 'superclass')?.children[0];
    const base = superclass && textOf(text, superclass.children[0] ?? superclass);
    if (base) builder.bases = [facts.generic(Op.Instance, facts.member(frame.lookUp('type', base), `${base}Builder`))];
  }
  for (const { declaration: field } of fields) {
    if (field.flags & Flag.Static || hasMethod(builder, field.name, 1)) continue;
    Object.assign(addMethod(frame, builder, field.name, self, [field.type]), {
      symbol: field.symbol,
      line: field.line,
    });
  }
  if (!hasMethod(builder, 'build', 0)) {
    const made = facts.generic(Op.Instance, facts.declared(declaration));
    // Building is instantiating.
    Object.assign(addMethod(frame, builder, 'build', made, []), { symbol: declaration.symbol, flags: Flag.Static });
  }
  const instance = facts.generic(Op.Instance, facts.declared(builder));
  for (const maker of ['builder', 'toBuilder']) {
    if (!hasMethod(declaration, maker, 0)) addMethod(frame, declaration, maker, instance, []);
  }
}
