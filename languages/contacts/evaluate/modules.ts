import { Meaning, WHOLE_MODULE } from '../../facts/model.ts';
import { absentNameKey, exportKey } from '../../linker/keys.ts';
import { importedModule, moduleMember } from '../../linker/modules.ts';
import type { Program } from '../../linker/program.ts';
import type { SourceFile } from '../../linker/source-file.ts';
import { Tag, type Found, type Module } from '../../linker/types.ts';
import { NOTHING, UNKNOWN_VALUE, either, memberOf, type Value } from '../values.ts';
import { valueOfDeclarations } from './declarations.ts';
import { evaluateAll } from './expressions.ts';
import type { Frame } from './frame.ts';

export function importedValue(frame: Frame, file: SourceFile, importNumber: number, isWhole: boolean): Value {
  const module = importedModule(file, importNumber);
  if (!module) return UNKNOWN_VALUE;
  const origin = file.text(file.facts.imports[importNumber]!).replace(/^node:/, '');
  const installed: Value = { kind: 'outside', origin, isModule: true };
  if (module.target.kind === 'package') return installed;
  if (module.target.kind === 'folder' && !origin.startsWith('.')) {
    // An installed package wins over a mere folder of its name, such as the `alembic/` that holds migrations.
    const own = moduleValue(frame, module);
    const get = (name: string): Value => {
      const member = memberOf(own, name);
      return member.kind === 'nothing' ? memberOf(installed, name) : member;
    };
    return { kind: 'structure', path: module.target.path, names: () => [], get };
  }
  return (isWhole && ownExport(frame, module, WHOLE_MODULE)) || moduleValue(frame, module);
}

export function moduleValue(frame: Frame, module: Module): Value {
  const { target } = module;
  if (target.kind === 'package' || target.kind === 'asset') return UNKNOWN_VALUE;
  // A module that assigns its own `exports` to `module.exports` leads back to itself, so this counts as a step.
  const get = (name: string): Value => frame.session.step(() => exportOf(frame, module, name));
  return { kind: 'structure', path: target.kind === 'scope' ? target.name : target.path, names: () => [], get };
}

/** What the linker found, but for the standard library's stubs. */
export function valueOfFound(frame: Frame, found: readonly Found[]): Value {
  const values = found.map((each) => {
    const passed = frame.session.file.program.rules.traits && passedAlong(each);
    if (passed) return passed;
    if (each.tag === Tag.Module) return moduleValue(frame, each);
    if (each.tag !== Tag.Declarations || each.declarations[0]!.file.isStub) return NOTHING;
    return valueOfDeclarations(frame.session.root, each.declarations);
  });
  return either(values);
}

/** Where paths lead through modules, those are no values to the linker. */
export function valueMeanings({ rules }: Program): Meaning {
  return rules.traits ? Meaning.Value | Meaning.Type | Meaning.Namespace : Meaning.Value;
}

/** An outside package, or an export of one, that a glob brought into scope. */
function passedAlong(found: Found): Value | undefined {
  const isPackage = found.tag === Tag.Module && found.target.kind === 'package' && found.target.name;
  const name = isPackage || (found.tag === Tag.Outside && found.origins.length === 1 && found.origins[0]);
  return name ? { kind: 'outside', origin: name.replace(/^\w+:/, '').replace('#', '.') } : undefined;
}

function exportOf(frame: Frame, module: Module, name: string): Value {
  const own = ownExport(frame, module, name);
  // A package that imports its own submodule leads back to itself.
  if (own && own.kind !== 'unknown') return own;
  const whole = own ? undefined : ownExport(frame, module, WHOLE_MODULE);
  if (whole) return name === 'default' ? whole : memberOf(whole, name);
  const found = moduleMember(module, name, valueMeanings(module.program) | Meaning.Type);
  const value = valueOfFound(frame, own ? found.filter((each) => each.tag === Tag.Module) : found);
  return value.kind === 'nothing' && own ? own : value;
}

/** The linker's own look-up would lose which outside thing an export passes along. */
function ownExport(frame: Frame, { program, target }: Module, name: string): Value | undefined {
  if (target.kind !== 'file' || !program.owns(target.path)) return undefined;
  const file = program.file(target.path);
  const expressions = file?.exports.get(name);
  program.memo.depend(expressions || name === WHOLE_MODULE ? exportKey(target.path, name) : absentNameKey(name));
  return expressions && either(evaluateAll(frame.session.root, file!, expressions));
}
