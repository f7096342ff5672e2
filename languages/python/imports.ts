import { Kind, Op, SiteKind, type Expression } from '../facts/model.ts';
import { textOf } from '../tree-sitter/tokens.ts';
import type { Frame } from './frame.ts';
import { bindName } from './names.ts';
import { operatorBetween, pathOf, stringContent, type Node } from './syntax.ts';

export function readImport(frame: Frame, statement: Node): void {
  const { facts } = frame;
  for (const item of statement.children) {
    const { path, alias } = importItem(frame, item);
    if (!path) continue;
    const imported = facts.addImport(path, frame.lineOf(item));
    const bound = alias ? path : path.split('.', 1)[0]!;
    const module = facts.module(Op.Module, bound === path ? imported : facts.addImport(bound, 0));
    bindImport(frame, alias ?? bound, bound, module);
  }
}

export function readImportFrom(frame: Frame, statement: Node): void {
  const { facts } = frame;
  const [source, ...items] = statement.children;
  if (!source) return;
  const specifier = textOf(frame.text, source).replace(/[\s\\]/g, '');
  const line = frame.lineOf(statement);
  for (const item of items) {
    if (item.type === 'wildcard_import') facts.addWildcard(facts.addImport(specifier, line));
    const { path, alias } = importItem(frame, item);
    if (!path) continue;
    const value = facts.member(facts.module(Op.Module, facts.addImport(specifier, line, path)), path);
    frame.addSite(SiteKind.Mention, item, value);
    bindImport(frame, alias ?? path, `${specifier}.${path}`, value);
    if ((alias ?? path) === '__all__') frame.file.publicNames = null;
  }
}

/** Follows `__all__ = ...`, `__all__ += ...` and calls of its methods. Any other statement is passed over. */
export function readPublicNames({ text, file }: Frame, statement: Node): void {
  const [target] = statement.children;
  if (!target || !text.startsWith('__all__', target.start) || file.publicNames === null) return;
  const last = statement.children.at(-1)!;
  const path = pathOf(text, target);
  const earlier = file.publicNames ?? [];
  let added: string[] | undefined;
  if (path === '__all__.append' || path === '__all__.remove') {
    const name = stringContent(text, last)?.value;
    added = name === undefined ? undefined : [name];
  } else if (path === '__all__' || path === '__all__.extend') {
    added = listedNames(text, last);
  } else {
    return;
  }
  if (!added) file.publicNames = null;
  else if (path === '__all__.remove') file.publicNames = earlier.filter((name) => !added.includes(name));
  // A second plain assignment usually sits in another branch, so it adds too.
  else file.publicNames = [...earlier, ...added];
}

function listedNames(text: string, node: Node): string[] | undefined {
  const [left, right] = node.children;
  let parts: (string[] | string | undefined)[];
  if (node.type === 'binary_operator' && left && right && operatorBetween(text, left, right) === '+') {
    parts = [listedNames(text, left), listedNames(text, right)];
  } else if (node.type === 'list' || node.type === 'tuple' || node.type === 'expression_list') {
    parts = node.children.map((child) => stringContent(text, child)?.value);
  } else {
    return pathOf(text, node) === '__all__' ? [] : undefined;
  }
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function importItem({ text }: Frame, item: Node): { path?: string; alias?: string } {
  if (item.type !== 'aliased_import') return { path: pathOf(text, item) };
  return { path: pathOf(text, item.children[0]), alias: pathOf(text, item.children[1]) };
}

function bindImport(frame: Frame, name: string, origin: string, value: Expression): void {
  const earlier = frame.scope.own(name);
  // `yaml = None` before an optional import is not what a later use means.
  if (earlier?.kind === Kind.Variable && earlier.value === frame.facts.nothing) earlier.symbol = undefined;
  if (!earlier) frame.file.origins.set(name, origin);
  bindName(frame, Kind.Import, name, value);
}
