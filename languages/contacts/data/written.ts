// How a call is spelled. An origin is lost where a value passes through code that cannot be followed, such as a custom
// manager or a generated client, and the names on the way still tell what it is.
import { type Expression, Kind, Note, Op } from '../../facts/model.ts';
import { lastName } from '../../facts/notes.ts';
import type { SourceFile } from '../../linker/source-file.ts';
import { languageOf } from '../../registry.ts';
import { typescript } from '../../typescript/language.ts';
import { CallSite } from '../evaluate/calls.ts';
import { Defined } from '../evaluate/declarations.ts';
import { evaluate } from '../evaluate/expressions.ts';
import { indexOf } from '../evaluate/file-index.ts';
import type { CodeFile, Finding } from '../framework.ts';
import type { Call, Definition, Value } from '../values.ts';

const DEEPEST_TEXT = 4;

interface TextSearch {
  file: SourceFile;
  shape: RegExp;
  /** Answers by variable and depth. Without them, variables that are often assigned to each other multiply the work. */
  variables: Map<number, boolean>;
}

/** One name in `a.b().c`. */
export interface Step {
  name: string;
  value(): Value;
  /** When it is called. */
  call?: Call;
}

/** The names of a callee, from the last to the first. */
export function stepsOf(call: Call): Step[] {
  const site = call as CallSite;
  return stepsIn(site, site.calleeExpression);
}

/** The same for each positional argument. */
export function stepsOfArguments(call: Call): Step[][] {
  const site = call as CallSite;
  return site.file.list(site.file.second(site.expression)).map((argument) => stepsIn(site, argument));
}

/** Puts a rule to the calls with these names, whatever they are called on. Its findings are at the call. */
export function inCalls(
  file: CodeFile,
  names: readonly string[] | undefined,
  find: (call: Call) => Finding[],
): Finding[] {
  return file.calls(names).flatMap((call) => find(call).map((finding) => ({ ...call.place, ...finding })));
}

export const inPython: typeof inCalls = (file, ...rest) => (file.path.endsWith('.py') ? inCalls(file, ...rest) : []);
export const inScripts: typeof inCalls = (file, ...rest) =>
  languageOf(file.path) === typescript ? inCalls(file, ...rest) : [];

/** Tells whether an argument is plainly a text of this shape from the same file. It costs far less than its value. */
export function givenTextTest(shape: RegExp): (call: Call) => boolean {
  const answers = new WeakMap<SourceFile, Map<number, boolean>>();
  return (call) => {
    const { file, expression } = call as CallSite;
    if (!answers.has(file)) answers.set(file, new Map());
    const search = { file, shape, variables: answers.get(file)! };
    return file.list(file.second(expression)).some((argument) => startsWithText(search, argument, DEEPEST_TEXT));
  };
}

/** Whether a Python class is declared with `name=True`. */
export function hasClassFlag(definition: Definition, name: string): boolean {
  const value = definition.value();
  if (!(value instanceof Defined)) return false;
  const { file, index } = value.declaration;
  return indexOf(file)
    .notes.of(Note.Held, index)
    .some((flag) => file.text(file.first(flag)) === name);
}

function stepsIn({ frame, file }: CallSite, start: Expression): Step[] {
  const steps: Step[] = [];
  let call: Call | undefined;
  for (let at = start; ; at = file.first(at)) {
    const expression = at;
    const op = file.op(expression);
    if (op === Op.Call) call = new CallSite(frame, file, expression);
    if (op === Op.Call || op === Op.Await || op === Op.Applied || op >= Op.Narrowed) continue;
    steps.push({
      name: file.text(lastName(file.facts, expression)),
      value: () => evaluate(frame, file, expression),
      call,
    });
    call = undefined;
    if (op !== Op.Member) return steps;
  }
}

function startsWithText(search: TextSearch, expression: Expression, depth: number): boolean {
  const { file, shape, variables } = search;
  const [op, first] = [file.op(expression), file.first(expression)];
  if (op === Op.Text) return shape.test(file.text(first));
  const among = (parts: readonly Expression[]): boolean =>
    depth > 0 && parts.some((part) => startsWithText(search, part, depth - 1));
  switch (op) {
    case Op.Builtin:
      return among(indexOf(file).notes.of(Note.Value, expression));
    case Op.Template:
    case Op.Union:
      return among(file.list(first));
    case Op.Name:
    case Op.Declared: {
      const key = first * (DEEPEST_TEXT + 1) + depth;
      const isText =
        variables.get(key) ??
        file
          .declaration(first)
          .namesakes.some(
            ({ kind, value, index }) =>
              kind === Kind.Variable && among([value, ...indexOf(file).notes.of(Note.Held, index)]),
          );
      variables.set(key, isText);
      return isText;
    }
    case Op.Call:
      // `'…'.format(table)`, and Python's `+` and `%`.
      return file.op(first) === Op.Member && among([file.first(first)]);
    default:
      return (op === Op.Keyword || op >= Op.Narrowed) && among([first]);
  }
}
