import { join } from 'node:path';
import type { Part } from './editor.ts';
import { lineEndOf, withoutParagraph, withParagraph } from './user-file.ts';

const [START, END] = ['<!-- codeatlas:start -->', '<!-- codeatlas:end -->'];

/** It holds no count, path or version, so it changes neither with the code nor with the machine. */
export const AGENTS_BLOCK = [
  START,
  '',
  '## Codeatlas',
  '',
  'The `codeatlas` MCP server has a graph of this repository that follows your edits. Ask it before you read or search files.',
  '',
  '- Find code with `query_codebase`, and read it with `get_file_summary` and `get_source`.',
  '- Before you change a symbol, ask `get_impact` what may break and which tests to run. `who_calls` lists its callers.',
  '- Start a task with `declare_intent`, and call `check_alignment` before you say that it is done.',
  '- An entry marked heuristic matches by name only: check it.',
  '',
  'Without the server, run `codeatlas query`, `codeatlas impact`, `codeatlas intent` and `codeatlas align`.',
  '',
  END,
];

export function agentsFileIn(project: string): Part {
  return {
    path: join(project, 'AGENTS.md'),
    name: 'block',
    removedFrom(text) {
      const block = blockIn(text);
      return block ? withoutParagraph(text, block.start, block.end) : text;
    },
  };
}

export function withAgentsBlock(text: string): string {
  const block = blockIn(text);
  if (!block) return withParagraph(text, AGENTS_BLOCK);
  const present = text.slice(block.start, block.end);
  // A formatter may have wrapped it.
  if (present.trim().split(/\s+/).join(' ') === AGENTS_BLOCK.filter(Boolean).join(' ')) return text;
  const ending = /\r?\n$/.exec(present)?.[0] ?? '';
  return text.slice(0, block.start) + AGENTS_BLOCK.join(lineEndOf(text)) + ending + text.slice(block.end);
}

function blockIn(text: string): { start: number; end: number } | undefined {
  const [start, end, ...more] = text.matchAll(new RegExp(`^[ \\t]*(${START}|${END})[ \\t]*(?:\\r?\\n|$)`, 'gm'));
  if (!start) return undefined;
  if (start[1] !== START || end?.[1] !== END || more.length > 0) {
    throw new Error(`expected one ${START} and then one ${END}; mend or remove them`);
  }
  return { start: start.index, end: end.index + end[0].length };
}
