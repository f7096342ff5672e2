import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { createWholeProgram } from '../server-program.ts';
import { SCRIPTS } from './scripts.ts';
import { tableOf } from './table.ts';

const rows = tableOf(createWholeProgram());
const folder = folderWith(Object.fromEntries(['bash', 'zsh', 'fish'].map((shell) => [shell, SCRIPTS[shell](rows)])));

const CASES = {
  conne: 'connect',
  'token r': 'revoke',
  'serve mcp-gateway --query': '--query-url',
  'connect --dry-run --scope user codex cl': 'claude claude-desktop',
  'connect --scope ': 'user project',
  'impact addTax --sort p': 'path',
  'mcp --toolsets core,kn': 'core,knowledge',
  'mcp --watch p': 'poll',
  'config set agent': 'agent_hooks',
  'sentinel report --fail-on c': 'critical',
  'query token ': '',
  'completion bash ': '',
};

/** Each prints one line of words for each line that is typed. zsh's own helpers work only in its line editor. */
const DRIVERS = {
  bash: (line) =>
    `COMP_WORDS=(codeatlas ${line.replace(/ $/, " ''")}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _codeatlas; echo "\${COMPREPLY[*]}"`,
  zsh: (line) =>
    `words=(codeatlas ${line.replace(/ $/, " ''")}); CURRENT=$#words; PREFIX=$words[-1]; head=; echo $(_codeatlas)`,
  fish: (line) => `echo (complete -C 'codeatlas ${line}' | string replace -r '\\t.*' '')`,
};
const ZSH_HELPERS = `compdef() {}
  compset() { head=\${(M)PREFIX##*,}; PREFIX=\${PREFIX##*,} }
  _describe() { echo $head\${^\${(M)\${found%%:*}:#$PREFIX*}} }`;

describe.each(Object.keys(DRIVERS))('%s', (shell) => {
  test.skipIf(spawnSync(shell, ['--version']).error)('completes commands, flags and choices', () => {
    const script = [shell === 'zsh' ? ZSH_HELPERS : '', `source ./${shell}`, ...Object.keys(CASES).map(DRIVERS[shell])];
    const options = { cwd: folder, encoding: 'utf8', env: { PATH: process.env.PATH, HOME: folder } };
    const lines = execFileSync(shell, ['-c', script.join('\n')], options).split('\n');
    const sorted = (words) => words.split(' ').sort();
    expect(lines.slice(0, -1).map(sorted)).toEqual(Object.values(CASES).map(sorted));
  });
});

test('paths are left to the shell, and every word is safe to type', () => {
  const at = (place) => rows.find(({ places }) => places.includes(`codeatlas ${place}`))?.words[0].word;
  const places = ['query --home', 'query --token-file', 'upload ...', 'query --top-k', 'query --repo', 'query --json'];
  expect(places.map(at)).toEqual([':folders', ':files', ':files', ':text', ':text', undefined]);
  expect(rows.flatMap(({ words }) => words).filter(({ word }) => !/^:?[\w./-]+$/.test(word))).toEqual([]);
});

test('the built command knows the flags of the servers too', async () => {
  expect(await productIn(folder).output('completion', 'bash')).toContain("'codeatlas serve query --nats-url'");
});
