import { EXTENSION_SOURCES, Meaning, Op, type Expression } from '../../facts/model.ts';
import { Scope } from '../../facts/scope.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { CHILD, CHILD_AT_PATH, INLINE, LIKELY_ROOT, PARENTS, THIS_FILE } from '../names.ts';
import { isForTests, isVisible, preambleOf } from './definitions.ts';
import { Frame, moduleNamed, type SourceFile } from './frame.ts';
import { addMember, bindModule } from './imports.ts';
import { childrenOf, type Node } from './syntax.ts';

/** A file does not say where it belongs. It learns `super` and `crate` from the module that declares it. */
export function fileFrame(file: SourceFile): Frame {
  const { facts } = file;
  const self = moduleNamed(file, THIS_FILE);
  const parents = moduleNamed(file, PARENTS);
  const roots = new Scope();
  roots.open(parents);
  roots.open(moduleNamed(file, LIKELY_ROOT));
  facts.addExport('crate', self);
  const crate = facts.name(roots, 'crate', Meaning.Namespace);
  return enter(new Frame(file, { names: [], self, parent: facts.member(parents, 'super'), crate }));
}

export function inlineFrame({ file, module, macroDepth, isTest }: Frame, node: Node, name: string): Frame {
  const names = [...module.names, name];
  const self = moduleNamed(file, INLINE + names.join('/'));
  return enter(
    new Frame(file, { names, self, parent: module.self, crate: module.crate }).with({
      macroDepth,
      isTest: isTest || isForTests(preambleOf(file, node).attributes),
    }),
  );
}

/** Binds the name of a `mod` or an `extern crate`. */
export function declareModule(frame: Frame, node: Node, isMember: boolean): void {
  const names = childrenOf(node, 'identifier').map((each) => frame.nameOf(each));
  const name = names.at(-1);
  if (!name) return;
  for (const module of modulesOf(frame, node, names[0]!)) {
    bindModule(frame, name, module);
    if (isMember) addMember(frame, name, module, isVisible(frame, node));
  }
}

function modulesOf(frame: Frame, node: Node, name: string): Expression[] {
  const { facts, file, module } = frame;
  const imported = (specifier: string): Expression =>
    facts.module(Op.Module, facts.addImport(specifier, frame.lineOf(node.start)));
  if (node.type !== 'mod_item') return [name === 'self' ? module.crate : imported(name)];
  const within = (last: string): string => [...module.names, last].join('/');
  if (childOfType(node, 'declaration_list')) return [moduleNamed(file, INLINE + within(name))];
  const { attributes } = preambleOf(file, node);
  const paths = attributes.flatMap((each) => /^#\[(?:cfg_attr\([^]*,\s*)?path\s*=\s*"([^"]+)"/.exec(each)?.[1] ?? []);
  // A path inside inline modules starts where their files would lie.
  const specifiers = paths.map((path) => (module.names.length ? CHILD : CHILD_AT_PATH) + within(path));
  return (specifiers.length ? specifiers : [CHILD + within(name)]).map((specifier) => {
    facts.addToScope(specifier, 'super', module.self);
    facts.addToScope(specifier, 'crate', module.crate);
    return imported(specifier);
  });
}

function enter(frame: Frame): Frame {
  addMember(frame, 'super', frame.module.parent, true);
  frame.facts.addExport(EXTENSION_SOURCES, frame.module.self);
  return frame;
}
