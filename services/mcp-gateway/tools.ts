import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { isTool, TOOLSETS, type Operation, type Toolset } from '../../contracts/operation.ts';
import { operationNamed, OPERATIONS } from '../../contracts/operations/registry.ts';

export type Transport = 'stdio' | 'http';

export const SWITCH_PROJECT = 'switch_project';
export const HOW_TO_SWITCH = `If no repository is found, or the wrong one answers, call ${SWITCH_PROJECT} with your project's absolute folder.`;

/** Clients cut the instructions here. */
const INSTRUCTION_BYTES = 2000;
const NOTIONAL_MAXIMUM = 1_000_000;

const tools = new Map<Operation, Tool>();

/**
 * Only stdio has a session whose project can be switched. There the tool is in every set, because a client may launch
 * the server outside any project.
 */
export function operationsFor(toolsets: readonly Toolset[], transport: Transport): Operation[] {
  return OPERATIONS.map(({ name }) => operationNamed(name)).filter((each) =>
    each.name === SWITCH_PROJECT ? transport === 'stdio' : isTool(each) && toolsets.includes(each.toolset),
  );
}

export function toolOf(operation: Operation): Tool {
  const tool = tools.get(operation) ?? {
    name: operation.name,
    description: operation.description,
    inputSchema: inputSchemaOf(operation),
    annotations: {
      readOnlyHint: operation.scope === 'read' || operation.changesNothing === true,
      openWorldHint: false,
    },
    ...(operation.toolset === 'core' && { _meta: { 'anthropic/alwaysLoad': true } }),
  };
  tools.set(operation, tool);
  return tool;
}

export function instructionsFor(toolsets: readonly Toolset[], transport: Transport): string {
  const lines = [
    'Codeatlas answers from a graph of the repository that follows edits by itself. It indexes on first use.',
    'Use it before reading or searching files: query_codebase to find code, who_calls and find_references for its ' +
      'users, get_impact before a change, get_file_summary and get_source to read.',
    'Each answer starts with the repository, its revision and whether it is fresh. Entries marked heuristic match ' +
      'by name only: check them. An unknown or ambiguous name gives candidates: call again with one of their ids.',
    transport === 'stdio' ? HOW_TO_SWITCH : 'To ask about another repository, pass its name as repo.',
  ];
  const others = TOOLSETS.filter((toolset) => !toolsets.includes(toolset)).map((toolset) => ({
    toolset,
    names: operationsFor([toolset], 'http').map(({ name }) => name),
  }));
  if (others.length === 0) return lines.join('\n');
  const how = transport === 'stdio' ? 'starting the server with --toolsets ' : 'ending the URL with ?toolsets=';
  // Each set names as many of its tools as there is room for.
  for (let most = Math.max(...others.map(({ names }) => names.length)); ; most--) {
    const sets = others.map(({ toolset, names }) => {
      const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
      return `${toolset} (${shown.join(', ')})`;
    });
    const hint = `The user can list more tools by ${how}all, or some sets with commas between: ${sets.join('; ')}.`;
    const text = [...lines, hint].join('\n');
    if (text.length < INSTRUCTION_BYTES || most === 0) return text;
  }
}

/** Every byte here is paid for in each conversation, so what tells a model nothing is left out. */
function inputSchemaOf({ input }: Operation): Tool['inputSchema'] {
  const { properties, required } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      delete jsonSchema.minLength;
      delete jsonSchema.maxLength;
      if (Number(jsonSchema.maximum) >= NOTIONAL_MAXIMUM) delete jsonSchema.maximum;
    },
  });
  return { type: 'object', properties, ...(required && { required }) } as Tool['inputSchema'];
}
