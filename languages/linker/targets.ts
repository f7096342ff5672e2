import type { Evidence } from '../../contracts/graph.ts';
import { Flag, Kind, Meaning, Op, UNKNOWN, type Expression } from '../facts/model.ts';
import { OUTSIDE_MEMBER } from './members.ts';
import { find, findType, withoutNarrowing } from './names.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { Tag } from './types.ts';

/** The graph nodes that an expression names. */
export interface Targets {
  /** One that is only passed leads on to others, so it is referred to and not called. */
  readonly nodes: { id: string; evidence: Evidence; isOnlyPassed: boolean }[];
  /** It may name something else in the repository too. */
  isDoubtful: boolean;
}

export function targetsOf(file: SourceFile, expression: Expression, meanings: Meaning): Targets {
  const targets: Targets = { nodes: [], isDoubtful: false };
  collect(file, expression, meanings, true, targets, []);
  return targets;
}

function collect(
  file: SourceFile,
  expression: Expression,
  meanings: Meaning,
  isExactSoFar: boolean,
  targets: Targets,
  passed: Declaration[],
): void {
  const found = meanings === Meaning.Type ? findType(file, expression) : find(file, expression, meanings);
  if (!found.length) targets.isDoubtful = true;
  for (const each of found) {
    if (each.tag === Tag.Unknown && each !== OUTSIDE_MEMBER) targets.isDoubtful = true;
    if (each.tag !== Tag.Declarations || each.declarations[0]!.file.isStub) continue;
    const isExact = isExactSoFar && (!each.owner || isStaticPath(file, expression));
    const hasNode = each.declarations.some((declaration) => declaration.hasSymbol);
    for (const declaration of each.declarations) {
      const id = declaration.nodeId;
      const count = targets.nodes.length;
      const isFollowed = id ? declaration.has(Flag.Forwards) : !hasNode;
      if (isFollowed && passesAlong(declaration) && !passed.includes(declaration)) {
        const { isDoubtful } = targets;
        passed.push(declaration);
        file.program.memo.descend();
        collect(declaration.file, declaration.value, meanings, isExact, targets, passed);
        file.program.memo.ascend();
        if (id) targets.isDoubtful = isDoubtful;
      }
      const evidence = isExact ? 'exact' : 'inferred';
      if (id) targets.nodes.push({ id, evidence, isOnlyPassed: targets.nodes.length > count });
    }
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
  if (op === Op.Module || op === Op.Required) return true;
  if (op !== Op.Name && op !== Op.Free && op !== Op.Member) return false;
  const isContainer = ({ kind }: Declaration): boolean => kind === Kind.Class || kind === Kind.Namespace;
  return (
    find(file, object, Meaning.Value).every((found) =>
      found.tag === Tag.Declarations ? found.declarations.some(isContainer) : found.tag === Tag.Module,
    ) && isStaticPath(file, object)
  );
}
