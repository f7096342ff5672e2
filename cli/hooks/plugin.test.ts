import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { toolsetSelection } from '../../contracts/toolsets.ts';
import manifest from '../../package.json' with { type: 'json' };
import { operationsFor, toolOf } from '../../services/mcp-gateway/tools.ts';
import { PROJECT } from '../../tests/testing/folders.ts';
import { AGENTS_BLOCK } from '../connect/agents-block.ts';
import { flagsIn, PLUGIN_SERVER } from '../connect/server-entry.ts';
import { createWholeProgram } from '../server-program.ts';
import { LIMIT_SECONDS } from './hook.ts';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');
const program = createWholeProgram();
const SKILLS = readdirSync(join(PROJECT, 'plugin/skills'));
const PLUGIN_TOOLSETS = flagsIn(PLUGIN_SERVER).get('--toolsets');

/** What a text names that an agent with these toolsets does not have. An input must be one of a tool that it names. */
async function unknownNamesIn(text, toolsets) {
  const tools = (await operationsFor(toolsetSelection.parse(toolsets), 'stdio')).map((each) => toolOf(each, 'stdio'));
  const named = tools.filter(({ name }) => text.includes(name));
  const known = [
    'codeatlas',
    ...named.flatMap(({ name, inputSchema }) => [name, ...Object.keys(inputSchema.properties)]),
  ];
  const words = text.match(/(?<=`)\w+(?=`)|\b[a-z]+(?:_[a-z]+)+\b/g) ?? [];
  const commandLines = text.match(/(?<=`)codeatlas [^`]+(?=`)/g) ?? [];
  return [...words.filter((word) => !known.includes(word)), ...commandLines.filter((line) => !isCommand(line))];
}

function isCommand(line) {
  const [, name, ...rest] = line.split(' ');
  const outer = program.commands.find((each) => each.name() === name);
  const command = outer?.commands.length ? outer.commands.find((each) => each.name() === rest[0]) : outer;
  return command && rest.every((word) => !word.startsWith('--') || command.options.some(({ long }) => long === word));
}

test.each(SKILLS)('the skill %s names only what the plugin has', async (name) => {
  const [, head, body] = read(`plugin/skills/${name}/SKILL.md`).split(/^---$/m);
  expect(parse(head)).toEqual({ name, description: expect.stringMatching(/^.{50,1024}$/) });
  expect(await unknownNamesIn(body, PLUGIN_TOOLSETS)).toEqual([]);
});

test('the block for AGENTS.md names only what the core toolset has', async () => {
  expect(await unknownNamesIn(AGENTS_BLOCK.join('\n'), 'core')).toEqual([]);
});

test('a wrong tool, toolset, input, command or flag is found', async () => {
  const text =
    '`who_calls` with `function` or `near`, `get_magic`, search_text, `codeatlas magic`, `codeatlas align --magic`';
  const expected = ['near', 'get_magic', 'search_text', 'codeatlas magic', 'codeatlas align --magic'];
  expect(await unknownNamesIn(text, PLUGIN_TOOLSETS)).toEqual(expected);
});

test.each([
  ['claude', '.claude-plugin'],
  ['codex', '.agents/plugins'],
])("%s's marketplace is shipped", (client, folder) => {
  const [{ source }] = JSON.parse(read(`${folder}/marketplace.json`)).plugins;
  const root = source.path ?? source;
  expect(manifest.files).toEqual(expect.arrayContaining([folder, join(root)]));
  const plugin = JSON.parse(read(`${root}/.${client}-plugin/plugin.json`));
  expect(plugin.version).toBe(manifest.version);
  for (const path of Object.values(plugin).filter((value) => String(value).startsWith('./'))) {
    expect(existsSync(join(PROJECT, root, path)), path).toBe(true);
  }
});

test('no hook of the plugin can fail or outlast its timeout', () => {
  const { hooks } = JSON.parse(read('plugin/hooks.json'));
  for (const [name, event] of Object.entries({
    SessionStart: 'start',
    PostToolUse: 'edit',
    Stop: 'stop',
    UserPromptSubmit: 'prompt',
  })) {
    const [{ command, timeout }] = hooks[name][0].hooks;
    expect(command.startsWith(`codeatlas hook ${event} `) && isCommand(command)).toBe(true);
    expect(timeout).toBeGreaterThan(LIMIT_SECONDS[event]);
    expect(spawnSync('sh', ['-c', `codeatlas() { return 2; }; ${command}`]).status).toBe(0);
  }
});
