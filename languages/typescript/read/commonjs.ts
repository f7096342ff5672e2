import type * as ast from 'oxc-parser';
import { Flag, Kind, Meaning, Op, WHOLE_MODULE, type Expression } from '../../facts/model.ts';
import { readExpression } from './expressions.ts';
import { readExported } from './modules.ts';
import type { OwnExports, Reader } from './reader.ts';
import { isNamed, isNullish, memberName, pathOf } from './syntax.ts';

/** Whether this is `module.exports` or `exports`. */
export function isModuleExports(reader: Reader, node: ast.Node): boolean {
  if (node.type === 'Identifier') return node.name === 'exports' && !reader.scope.find('exports', Meaning.Value);
  if (node.type !== 'MemberExpression' || !isNamed(node.object, 'module')) return false;
  return memberName(node) === 'exports' && !reader.scope.find('module', Meaning.Value);
}

export function ownExports(reader: Reader): OwnExports {
  const { facts } = reader;
  return (reader.commonJs ??= {
    named: facts.declare(Kind.Object, ''),
    wholes: [],
    value: facts.placeholder(),
    definitions: new Map(),
  });
}

/** Reads an assignment to `module.exports` or to one of its members. Gives nothing for any other. */
export function readCommonJsExport(
  reader: Reader,
  node: ast.AssignmentExpression,
  span: ast.Span,
): Expression | undefined {
  const names: string[] = [];
  const written = peelExports(reader, node, names);
  if (written === node) return undefined;
  // Compilers first set every export to undefined.
  if (isNullish(written)) return reader.facts.nothing;
  const value = names[0] ? readExported(reader, names[0], written, span) : readExpression(reader, written);
  for (const name of names) exportValue(reader, name, value, pathOf(written));
  return value;
}

/** Gives the `value` of `exports.a = module.exports = value`, and adds the exported names to `names`. */
export function peelExports(reader: Reader, node: ast.Expression, names: string[]): ast.Expression {
  while (node.type === 'AssignmentExpression' && node.operator === '=') {
    const { left } = node;
    if (isModuleExports(reader, left)) {
      // Assigning to plain `exports` only moves the shortcut.
      if (left.type === 'MemberExpression') names.push(WHOLE_MODULE);
    } else {
      const name = left.type === 'MemberExpression' && isModuleExports(reader, left.object) && memberName(left);
      if (!name) break;
      names.push(name);
    }
    node = node.right;
  }
  return node;
}

/** `local` is the name that the value has in this file, if it has one. */
export function exportValue(reader: Reader, name: string, value: Expression, local?: string): void {
  const own = ownExports(reader);
  if (name === WHOLE_MODULE) {
    own.wholes.push(value);
    own.wholeName = local;
    return;
  }
  reader.facts.addExport(name, value);
  const member = reader.facts.declare(Kind.Import, name);
  member.flags = Flag.Static;
  member.value = value;
  (own.named.members ??= []).push(member);
}

/** Exports the value of `module.exports`, with each `exports.name` as its member, and lets the file itself see it. */
export function finishCommonJs({ facts, commonJs, moduleScope }: Reader): void {
  if (!commonJs) return;
  const { named, wholes, wholeName, definitions } = commonJs;
  const withMembers = (values: Expression[]): Expression =>
    facts.group(Op.Intersection, [facts.declared(named), ...values]);
  const whole = wholeName ? moduleScope.own(wholeName) : definitions.get(WHOLE_MODULE);
  const holder = whole?.kind === Kind.Import ? undefined : whole;
  if (holder && named.members) holder.members = [...(holder.members ?? []), ...named.members];
  for (const value of wholes) facts.addExport(WHOLE_MODULE, holder || !named.members ? value : withMembers([value]));
  facts.replace(commonJs.value, withMembers(wholes));
}
