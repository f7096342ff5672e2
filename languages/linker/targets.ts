import type { Evidence } from '../../contracts/graph.ts';
import { Flag, Kind, Meaning, Op, UNKNOWN, type Expression } from '../facts/model.ts';
import { find, findType, withoutNarrowing } from './names.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { Tag, isOpaque, isOutsideMember, type Declarations, type Found, type Module } from './types.ts';

export const ANY_MEANING = Meaning.Value | Meaning.Type | Meaning.Namespace;

/** The graph nodes that an expression names. */
export interface Targets {
  /** One that is only passed leads on to others, so it is referred to and not called. */
  readonly nodes: { id: string; evidence: Evidence; isOnlyPassed: boolean; found: Declarations }[];
  /** The export names that it may be, in outside packages. */
  readonly origins: string[];
  /** The modules that it names. */
  readonly modules: Module[];
  /** It may name something else in the repository too. */
  isDoubtful: boolean;
}

/** `found` is what the expression leads to, where the caller knows better than its name does. */
export function targetsOf(
  file: SourceFile,
  expression: Expression,
  meanings: Meaning,
  found?: readonly Found[],
): Targets {
  const targets: Targets = { nodes: [], origins: [], modules: [], isDoubtful: false };
  collect(file, expression, meanings, true, targets, [], found);
  return targets;
}

/** For what was found by a name that no file of the repository holds. */
export function targetsAmong(found: readonly Found[], meanings: Meaning): Targets {
  const targets: Targets = { nodes: [], origins: [], modules: [], isDoubtful: false };
  for (const each of found) collectFound(each, meanings, true, targets, []);
  return targets;
}

function collect(
  file: SourceFile,
  expression: Expression,
  meanings: Meaning,
  isExactSoFar: boolean,
  targets: Targets,
  passed: Declaration[],
  found = meanings === Meaning.Type ? findType(file, expression) : find(file, expression, meanings),
): void {
  if (!found.length) targets.isDoubtful = true;
  for (const each of found) {
    const isThroughType = each.tag === Tag.Declarations && each.owner && !each.declarations[0]!.file.isStub;
    collectFound(each, meanings, isExactSoFar && (!isThroughType || isStaticPath(file, expression)), targets, passed);
  }
}

function collectFound(
  found: Found,
  meanings: Meaning,
  isExact: boolean,
  targets: Targets,
  passed: Declaration[],
): void {
  if (found.tag === Tag.Unknown && !isOutsideMember(found)) targets.isDoubtful = true;
  if (isOpaque(found)) for (const origin of found.origins) targets.origins.push(origin);
  if (found.tag === Tag.Module) targets.modules.push(found);
  if (found.tag !== Tag.Declarations || found.declarations[0]!.file.isStub) return;
  const hasNode = found.declarations.some((declaration) => declaration.hasSymbol);
  for (const declaration of found.declarations) {
    const id = declaration.nodeId;
    const count = targets.nodes.length;
    const isFollowed = id ? declaration.has(Flag.Forwards) : !hasNode;
    if (isFollowed && passesAlong(declaration) && !passed.includes(declaration)) {
      const { isDoubtful } = targets;
      passed.push(declaration);
      declaration.file.program.memo.descend();
      collect(declaration.file, declaration.value, meanings, isExact, targets, passed);
      declaration.file.program.memo.ascend();
      if (id) targets.isDoubtful = isDoubtful;
    }
    const evidence = isExact ? 'exact' : 'inferred';
    if (id) targets.nodes.push({ id, evidence, isOnlyPassed: targets.nodes.length > count, found });
  }
}

/** A parameter's default is only one of the things that it may hold. */
function passesAlong(declaration: Declaration): boolean {
  const { file, kind, type, value } = declaration;
  if (kind !== Kind.Variable || type !== UNKNOWN || declaration.has(Flag.Optional | Flag.Open)) return false;
  const op = file.op(withoutNarrowing(file, value));
  return op === Op.Name || op === Op.Declared || op === Op.Member || op === Op.Required;
}

/** Whether each step to a member goes through a module, namespace or class by its name, and so through no type. */
function isStaticPath(file: SourceFile, expression: Expression): boolean {
  const member = withoutNarrowing(file, expression);
  if (file.op(member) !== Op.Member) return true;
  const object = file.first(member);
  const op = file.op(object);
  if (op === Op.Module || op === Op.Required || op === Op.Qualifier) return true;
  if (op !== Op.Name && op !== Op.Free && op !== Op.Member && op !== Op.Unqualified) return false;
  const isContainer = ({ kind }: Declaration): boolean => kind === Kind.Class || kind === Kind.Namespace;
  return (
    find(file, object, Meaning.Value).every((found) =>
      found.tag === Tag.Declarations ? found.declarations.some(isContainer) : found.tag === Tag.Module,
    ) && isStaticPath(file, object)
  );
}
