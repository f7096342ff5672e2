import { Kind, Note, Op, type Expression } from '../../facts/model.ts';
import type { Declaration, SourceFile } from '../../linker/source-file.ts';
import { evaluate } from './expressions.ts';
import { indexOf } from './file-index.ts';
import { Frame } from './frame.ts';

const MOST_ROUNDS = 200;
const DEEPEST = 5;

/** What a loop gives each item to: an `Element` expression, or the parameter of a callback. */
interface Loop {
  target: Expression | Declaration;
  list: Expression;
}

/**
 * A frame for each round, when a call takes its arguments from a loop over a known list, as in
 * `for (const { path, router } of table) app.use(path, router)`. That keeps the fields of one item together.
 */
export function roundsOf(frame: Frame, file: SourceFile, call: Expression): Frame[] {
  const loop = firstLoop(file, file.list(file.second(call)), DEEPEST);
  const list = loop && evaluate(frame, file, loop.list);
  const items = list?.kind === 'list' ? list.items() : [];
  if (!items.length || items.length > MOST_ROUNDS) return [frame];
  return items.map((item) => new Frame(frame.session, frame, new Map([[loop!.target, () => item]])));
}

function firstLoop(file: SourceFile, expressions: readonly Expression[], depth: number): Loop | undefined {
  for (const expression of depth ? expressions : []) {
    const loop = loopBehind(file, expression, depth - 1);
    if (loop) return loop;
  }
  return undefined;
}

function loopBehind(file: SourceFile, expression: Expression, depth: number): Loop | undefined {
  const first = file.first(expression);
  switch (file.op(expression)) {
    case Op.Element:
      return { target: expression, list: first };
    case Op.Member:
    case Op.Index:
    case Op.Keyword:
      return firstLoop(file, [first], depth);
    case Op.Template:
      return firstLoop(file, file.list(first), depth);
    case Op.Builtin:
      return file.text(first) === file.program.rules.stringType
        ? firstLoop(file, indexOf(file).notes.of(Note.Value, expression), depth)
        : undefined;
    case Op.Name:
    case Op.Declared: {
      const declaration = file.declaration(first);
      if (declaration.kind !== Kind.Variable || declaration.hasSymbol) return undefined;
      const list = iteratedBy(file, declaration.value);
      return list ? { target: declaration, list } : firstLoop(file, [declaration.value], depth);
    }
    default:
      return undefined;
  }
}

/** The list in `list.forEach((item) => …)`, given what the type of `item` follows from. */
function iteratedBy(file: SourceFile, parameterType: Expression): Expression | undefined {
  const expected = file.first(parameterType);
  if (file.op(parameterType) !== Op.ParameterOf || file.second(parameterType) || file.op(expected) !== Op.Expected)
    return undefined;
  const callee = file.first(file.first(expected));
  const isLoop = file.op(callee) === Op.Member && /^(?:forEach|map)$/.test(file.text(file.second(callee)));
  return isLoop ? file.first(callee) : undefined;
}
