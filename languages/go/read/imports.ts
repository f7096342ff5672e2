import { Flag, Kind, Op } from '../../facts/model.ts';
import { PACKAGE_NAME, usualName } from '../packages.ts';
import type { Reader } from './reader.ts';
import type { Node } from './syntax.ts';

export function readImports(reader: Reader, nodes: readonly Node[], packageName: string): void {
  const { facts, fileScope } = reader;
  for (const node of nodes) {
    const literal = node.type === 'import_spec' && node.children.at(-1);
    if (!literal) continue;
    const path = reader.contentOf(literal);
    const alias = reader.text.slice(node.start, literal.start).trim();
    const module = facts.module(Op.Module, facts.addImport(alias === '_' ? `_ ${path}` : path, reader.lineOf(node)));
    if (alias === '.') fileScope.open(module);
    else if (alias !== '_') facts.declare(Kind.Import, alias || usualName(path), fileScope).value = module;
    if (!alias) reader.unusedImports.set(usualName(path), module);
  }

  const own = facts.declare(Kind.Import, packageName);
  own.value = reader.ownPackage;
  own.flags = Flag.Static;
  const holder = facts.declare(Kind.Namespace, PACKAGE_NAME);
  holder.members = [own];
  reader.publish(PACKAGE_NAME, facts.declared(holder));
}

/** Go allows no unused import, so such a package has another name than its path suggests. Only it can tell which. */
export function openUnnamedImports({ facts, fileScope, unusedImports }: Reader): void {
  for (const module of unusedImports.values()) fileScope.open(facts.member(module, PACKAGE_NAME));
}
