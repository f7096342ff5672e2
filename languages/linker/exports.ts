import {
  AWAIT_STEP,
  CALL_STEP,
  ELEMENT_STEP,
  exportNameOf,
  exportPathOf,
  type ExportResolution,
  INSTANCE_STEP,
  isMemberStep,
  positionOfStep,
  WHOLE_STEP,
} from '../../contracts/exports.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { Kind, Meaning } from '../facts/model.ts';
import type { Publication } from '../language.ts';
import { pathWithinPublication } from '../publications.ts';
import { LANGUAGES } from '../registry.ts';
import { parameterType, resultOfCalling } from './calls.ts';
import { awaited, elementOf, namedType, throughIndexer } from './evaluate.ts';
import { lookUp } from './members.ts';
import { TOO_DEEP } from './memo.ts';
import { wholeModule } from './modules.ts';
import { typeOfAll } from './names.ts';
import { CALLED } from './nominal/overloads.ts';
import { originsOf } from './outside.ts';
import { type FactsSource, NOT_LOADED, Program } from './program.ts';
import { expectationOf, parameterAt, parametersOf, returnTypeOf, type Signature, signaturesOf } from './signatures.ts';
import { ANY_MEANING, targetsAmong } from './targets.ts';
import { stepThroughTraits } from './traits/paths.ts';
import { FileTree } from './tree.ts';
import { alternatives, type Found, Tag, type Type, union, UNKNOWN_TYPE } from './types.ts';

const NOWHERE: ExportResolution = { symbols: [], onward: [] };

/** What each export name leads to in a package of this repository, in order. It reads only the facts on the way. */
export async function resolveExports(
  source: FactsSource & { files: ReadonlyMap<string, FileRecord> },
  publication: Publication,
  names: readonly string[],
): Promise<ExportResolution[]> {
  const language = LANGUAGES.find(({ ecosystem }) => publication.module.startsWith(`${ecosystem}:`))!;
  const program = new Program(language, await language.loadRules(), new FileTree(source.files), source);
  const resolutions = new Map<string, ExportResolution>();
  for (let pending = names; pending.length;) {
    await program.loadWanted();
    pending = pending.filter((name) => {
      program.memo.beginTurn();
      program.memo.beginSite();
      try {
        resolutions.set(name, resolve(program, publication, name));
      } catch (error) {
        if (error !== NOT_LOADED && error !== TOO_DEEP) throw error;
        return error === NOT_LOADED;
      }
      return false;
    });
  }
  return names.map((name) => resolutions.get(name) ?? NOWHERE);
}

function resolve(program: Program, publication: Publication, name: string): ExportResolution {
  const path = pathWithinPublication(publication, exportPathOf(name));
  // The package at a repository's root is `.`, and its submodules take no further dot.
  const specifier = path && (publication.specifier + path.submodule).replace(/^\.\./, '.');
  const target = specifier && program.resolver.resolve(publication.importer, specifier);
  if (!path || !target || target.kind === 'package' || target.kind === 'asset') return NOWHERE;

  const { steps } = path;
  const module = program.module(target);
  let found: readonly Found[] = [module];
  let isInferred = false;
  let isGuess = false;
  for (const [index, step] of steps.entries()) {
    if (step === WHOLE_STEP) found = wholeModule(module, Meaning.Value);
    else if (isMemberStep(step)) {
      isInferred ||= !found.every(isContainer);
      found = member(found, step, steps[index + 1], program);
    } else {
      isInferred = true;
      isGuess ||= restsOnOverload(found, step, program);
      found = [typeAfter(found, step, program)];
    }
  }
  const { nodes, origins, modules } = targetsAmong(found, ANY_MEANING);
  const files = modules.flatMap((each) => (each.target.kind === 'file' ? each.target.path : []));
  return {
    entry: target.kind === 'scope' ? publication.path : target.path,
    symbols: [...new Set([...nodes.map(({ id }) => id), ...files])],
    onward: [...new Set([...origins, ...modules.flatMap(originsOf)])].map(withoutWholeModule),
    ...(isInferred && { isInferred }),
    ...(isGuess && { isGuess }),
  };
}

/** A name may be a value, a type and a namespace at once. What follows it tells which is meant. */
function member(owners: readonly Found[], name: string, next: string | undefined, program: Program): readonly Found[] {
  const owner = typeOfAll(owners);
  if (program.rules.traits) return stepThroughTraits(owner, name, next === undefined || next === CALL_STEP, program);
  // A name does not tell a field from a method of the same name, and what others use is mostly the method.
  const mayBeCalled = program.rules.nominal && (next === undefined || next === CALL_STEP);
  const [methods] = mayBeCalled ? lookUp(owner, name, CALLED, program) : [];
  if (methods?.tag === Tag.Declarations && methods.owner) return [methods];
  const meanings =
    next === undefined ? [ANY_MEANING] : next === INSTANCE_STEP ? [Meaning.Type, Meaning.Value] : [Meaning.Value];
  const attempts = meanings.map((meaning) => lookUp(owner, name, meaning, program));
  const found = attempts.find((each) => each.some(({ tag }) => tag !== Tag.Unknown)) ?? attempts.at(-1)!;
  // The types in a namespace are hidden by a value of the namespace's name.
  const namespaces = owners.flatMap((each) =>
    each.tag === Tag.Declarations && each.declarations.length > 1
      ? { ...each, declarations: each.declarations.filter(({ kind }) => kind === Kind.Namespace) }
      : [],
  );
  const isMissing = !found.some(({ tag }) => tag === Tag.Declarations);
  const shadowed = isMissing ? namespaces.filter(({ declarations }) => declarations.length) : [];
  if (shadowed.length) return lookUp(typeOfAll(shadowed), name, ANY_MEANING, program);
  const indexed = isMissing && next && !program.rules.classesAreObjects && throughIndexer(owner, UNKNOWN_TYPE, program);
  return indexed && indexed.tag !== Tag.Unknown ? [indexed] : found;
}

function typeAfter(found: readonly Found[], step: string, program: Program): Type {
  if (step === INSTANCE_STEP) return union(found.map((each) => namedType(each, [], program)));
  const type = typeOfAll(found);
  if (step === AWAIT_STEP) return awaited(type, program);
  if (step === ELEMENT_STEP) return elementOf(type, program);
  // The name does not hold the arguments, so their count rules out no overload.
  const [signature] = step === CALL_STEP && program.rules.nominal ? signaturesOf(type, false, program) : [];
  if (signature) return returnTypeOf(signature);
  if (step === CALL_STEP) return resultOfCalling(type, [], program);
  const position = positionOfStep(step);
  return position === undefined ? UNKNOWN_TYPE : parameterType(type, position, program);
}

/** Overloads that agree on what the step gives leave no doubt. */
function restsOnOverload(found: readonly Found[], step: string, program: Program): boolean {
  const position = positionOfStep(step);
  if (step !== CALL_STEP && position === undefined) return false;
  const outcome = (signature: Signature): unknown => {
    const taker = position === undefined ? undefined : parameterAt(parametersOf(signature), position);
    const type = taker ? expectationOf(signature, taker, position!) : returnTypeOf(signature);
    return type.tag === Tag.Instance ? type.declaration : type;
  };
  return alternatives(typeOfAll(found)).some((callee) => {
    const signatures = signaturesOf(callee, false, program);
    return signatures.length > 1 && new Set(signatures.map(outcome)).size > 1;
  });
}

function isContainer(found: Found): boolean {
  if (found.tag !== Tag.Declarations) return found.tag === Tag.Module || found.tag === Tag.Outside;
  return found.declarations.some(({ kind }) => kind === Kind.Class || kind === Kind.Namespace);
}

/** A member of a module is the same whichever way the module was taken. */
function withoutWholeModule(name: string): string {
  const { module, steps } = exportPathOf(name);
  return steps[0] === WHOLE_STEP && steps[1] && isMemberStep(steps[1])
    ? exportNameOf({ module, steps: steps.slice(1) })
    : name;
}
