import type * as ast from 'oxc-parser';
import type { Extraction } from '../../../contracts/parsing.ts';
import { addAnchors, mayHaveAnchors } from '../../marks/anchors.ts';
import { markDeprecated } from '../../marks/deprecations.ts';
import { addRisks } from '../../marks/risks.ts';
import { readCommentDefinitions } from '../jsdoc/definitions.ts';
import { finishCommonJs } from './commonjs.ts';
import { finishDefinitions } from './definitions.ts';
import { fileAdvice } from './deprecations.ts';
import { Reader } from './reader.ts';
import { readStatement, readStatements } from './statements.ts';
import { pathOf } from './syntax.ts';

type Statement = ast.Statement | ast.Directive;

/** The file around a script. */
export interface Embedding {
  /** What a default export without a name is called. */
  defaultName: string;
  /** Runs once the script is read, and adds what the rest of the file defines and uses. */
  read(reader: Reader): void;
}

export function readProgram(
  text: string,
  { program, comments }: ast.ParseResult,
  isJavaScript: boolean,
  embedding?: Embedding,
): Extraction {
  const reader = new Reader(text, comments, isJavaScript);
  if (embedding) reader.defaultName = embedding.defaultName;
  if (isJavaScript) readCommentDefinitions(reader);
  const hoisted = new Set(
    program.body.map((node) => (node.type === 'FunctionDeclaration' ? node.id?.name : undefined)),
  );
  const postponed: Statement[] = [];
  for (const node of program.body) {
    // A function can be given members above its declaration.
    const target = assignedObject(node);
    if (target && hoisted.has(target) && !reader.moduleScope.own(target)) postponed.push(node);
    else readStatement(reader, node);
  }
  readStatements(reader, postponed);
  embedding?.read(reader);
  finishDefinitions(reader);
  finishCommonJs(reader);
  for (const name of reader.exportedNames) {
    const symbol = reader.moduleScope.own(name)?.symbol;
    if (symbol) symbol.exported = true;
  }

  const { symbols } = reader.outline;
  const codeStart = program.body[0]?.start ?? text.length;
  const firstLine = reader.lineAt(codeStart);
  const startsWithDefinition = symbols.some(({ start }) => start === firstLine);
  const doc = reader.comments.fileDoc(codeStart, startsWithDefinition);
  const extraction: Extraction = { symbols, doc, facts: reader.facts.finish() };
  addRisks(extraction, reader.risks);
  reader.deprecations?.finish();
  if (reader.deprecations) markDeprecated(extraction, fileAdvice(comments, codeStart));
  if (mayHaveAnchors(text)) addAnchors(extraction, text, comments);
  return extraction;
}

/** The `Foo` of `Foo.bar = …`. */
function assignedObject(node: Statement): string | undefined {
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression') return undefined;
  const { left } = node.expression;
  return left.type === 'MemberExpression' ? pathOf(left.object)?.split('.')[0] : undefined;
}
