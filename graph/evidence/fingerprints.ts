import { hash } from 'node:crypto';
import { type GraphNode, qualifiedNameOfId } from '../../contracts/graph.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { OUTLINE, WHOLE_FILE } from '../../contracts/test-evidence.ts';
import { batchesOf, groupBy } from '../collections.ts';
import { bodyOf } from '../sources.ts';
import { isFunction } from '../nodes.ts';

const FILES_AT_ONCE = 500;

/** One file's code, in the parts that evidence is tied to. */
export interface FileCode {
  text: string;
  /** With methods, and properties that have a getter or setter. */
  functions: GraphNode[];
  /** By a function's qualified name, `WHOLE_FILE` and `OUTLINE`. */
  fingerprints: ReadonlyMap<string, string>;
}

/** Files without a source are left out, as all are at the level `metadata`. */
export async function codeOf(graph: GraphReader, paths: readonly string[]): Promise<Map<string, FileCode>> {
  const code = new Map<string, FileCode>();
  for (const batch of batchesOf(paths, FILES_AT_ONCE)) {
    const [sources, nodes] = await Promise.all([graph.sources(batch), graph.nodesInFiles(batch)]);
    const byPath = groupBy(nodes, (node) => node.path);
    for (const [path, text] of sources) {
      const lines = text.split('\n');
      const functions = (byPath.get(path) ?? []).filter((node) => isFunction(node) || isAccessor(node, lines));
      code.set(path, { text, functions, fingerprints: fingerprintsOf(path, text, functions) });
    }
  }
  return code;
}

export function isPython(path: string): boolean {
  return path.endsWith('.py');
}

function isAccessor(node: GraphNode, lines: readonly string[]): boolean {
  if (node.type !== 'Property') return false;
  const [, name] = /^[ \t]*(?:\w+ )*(?:def|get|set) +([^\s(]+) *\(/m.exec(bodyOf(node, lines)) ?? [];
  return name === node.name;
}

function fingerprintsOf(path: string, text: string, functions: readonly GraphNode[]): Map<string, string> {
  const lines = withoutCommentLines(text, isPython(path)).split('\n');
  const outline = [...lines];
  const fingerprints = new Map([[WHOLE_FILE, fingerprint(lines)]]);
  // A new override or decorated function takes effect without a change to any caller.
  const effective: string[] = [];
  for (const { id, type, role, start, end } of functions) {
    const body = lines.slice(start - 1, end);
    fingerprints.set(qualifiedNameOfId(id)!, fingerprint(body));
    outline.fill('', start - 1, end);
    if (role !== 'test' && (type !== 'Function' || body[0]?.trimStart().startsWith('@'))) effective.push(id);
  }
  return fingerprints.set(OUTLINE, fingerprint([...outline, ...effective.sort()]));
}

/** Every line keeps its number. */
function withoutCommentLines(text: string, hasHashComments: boolean): string {
  const comments = hasHashComments ? /^[ \t]*#.*/gm : /^[ \t]*(?:\/\/.*|\/\*[^]*?\*\/)/gm;
  return text.replace(comments, (comment) => comment.replace(/.+/g, ''));
}

/** Unlike `bodyHash`, it keeps the white space within the code: indenting a Python statement changes what it does. */
function fingerprint(lines: readonly string[]): string {
  const code = lines.map((line) => line.trimEnd()).filter(Boolean);
  const margin = /^\s*/.exec(code[0] ?? '')![0];
  const text = code.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join('\n');
  return hash('sha256', text, 'base64url').slice(0, 12);
}
