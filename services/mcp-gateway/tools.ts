import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { isTool, TOOLSETS, type Operation, type Toolset } from '../../contracts/operation.ts';
import { operationsAround } from '../../contracts/operations/loading.ts';

export type Transport = 'stdio' | 'http';

export const SWITCH_PROJECT = 'switch_project';
export const HOW_TO_SWITCH = `If no repository is found, or the wrong one answers, call ${SWITCH_PROJECT} with your project's absolute folder.`;

/** For the instructions, which clients cut at 2 KB. */
const PURPOSES: Record<Toolset, string> = {
  core: 'search, source, callers, impact, architecture, alignment',
  graph: 'importers, neighbours, text and syntax search, cycles, unused code',
  features: 'feature maps, grouping, flows',
  quality: 'findings, rules, test evidence, reviews, change tasks',
  knowledge: 'history, notes, decisions, questions, context pages',
  org: 'symbols, APIs, owners, deprecations and incidents across repositories',
  admin: 'indexing, remotes, jobs',
};
const NOTIONAL_MAXIMUM = 1_000_000;

const tools = new Map<string, Tool>();

/**
 * Only stdio has a session whose project can be switched. There the tool is in every set, because a client may launch
 * the server outside any project.
 */
export async function operationsFor(toolsets: readonly Toolset[], transport: Transport): Promise<Operation[]> {
  return (await operationsAround(toolsets)).filter((each) =>
    each.name === SWITCH_PROJECT ? transport === 'stdio' : isTool(each) && toolsets.includes(each.toolset),
  );
}

export function toolOf(operation: Operation, transport: Transport): Tool {
  const key = `${transport} ${operation.name}`;
  const tool = tools.get(key) ?? {
    name: operation.name,
    description: operation.description,
    inputSchema: inputSchemaOf(operation, transport),
    annotations: {
      readOnlyHint: operation.scope === 'read' || operation.changesNothing === true,
      openWorldHint: false,
    },
    ...(operation.toolset === 'core' && { _meta: { 'anthropic/alwaysLoad': true } }),
  };
  tools.set(key, tool);
  return tool;
}

export function instructionsFor(toolsets: readonly Toolset[], transport: Transport): string {
  const lines = [
    'Codeatlas answers from a graph of the repository that follows edits by itself. It indexes on first use.',
    'Use it before reading or searching files: query_codebase to find code, who_calls and find_references for its ' +
      'users, get_impact before a change, get_file_summary and get_source to read. Start a task with ' +
      'declare_intent, and call check_alignment before you say that it is done.',
    'Each answer starts with the repository, its revision and whether it is fresh. Entries marked heuristic match ' +
      'by name only: check them. An unknown or ambiguous name gives candidates: call again with one of their ids.',
    transport === 'stdio' ? HOW_TO_SWITCH : 'To ask about another repository, pass its name as repo.',
  ];
  const others = TOOLSETS.filter((toolset) => !toolsets.includes(toolset));
  if (others.length > 0) {
    const how = transport === 'stdio' ? 'starting the server with --toolsets ' : 'ending the URL with ?toolsets=';
    const sets = others.map((toolset) => `${toolset} (${PURPOSES[toolset]})`);
    lines.push(`The user can list more tools by ${how}all, or some sets with commas between: ${sets.join('; ')}.`);
  }
  return lines.join('\n');
}

/** Every byte here is paid for in each conversation, so what tells a model nothing is left out. */
function inputSchemaOf({ input, toolset }: Operation, transport: Transport): Tool['inputSchema'] {
  const { properties = {}, required } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      delete jsonSchema.minLength;
      delete jsonSchema.maxLength;
      if (toolset === 'core' && Number(jsonSchema.minimum) <= 1) delete jsonSchema.minimum;
      if (Number(jsonSchema.maximum) >= NOTIONAL_MAXIMUM) delete jsonSchema.maximum;
      makePortable(jsonSchema);
    },
  });
  const listed = Object.entries(properties).flatMap(([name, schema]) => {
    const { listedOver, ...rest } = schema as { listedOver?: Transport[] };
    return listedOver?.includes(transport) === false ? [] : [[name, rest]];
  });
  return {
    type: 'object',
    properties: Object.fromEntries(listed),
    ...(required && { required }),
  } as Tool['inputSchema'];
}

/**
 * A model's API refuses the whole request, with every other tool in it, over one schema that it cannot read. What is
 * dropped here is still checked when the tool is called.
 */
function makePortable(schema: z.core.JSONSchema.BaseSchema): void {
  if (/\\p\{/i.test(schema.pattern ?? '')) delete schema.pattern;
  if (!schema.prefixItems) return;
  const kinds = [...new Map(schema.prefixItems.map((item) => [JSON.stringify(item), item])).values()];
  schema.items = kinds.length === 1 ? kinds[0] : { anyOf: kinds as z.core.JSONSchema.JSONSchema[] };
  delete schema.prefixItems;
}
