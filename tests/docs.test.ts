import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../cli/program.ts';
import * as registry from '../contracts/operations/registry.ts';
import { PROJECT } from './testing/folders.ts';

/** These get their flags in the servers' own program. */
const SERVERS = ['ui', 'serve'];
const PAGES = ['README.md', 'examples/README.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(join(PROJECT, path), 'utf8') }));

const program = createProgram(registry);

test('each command and flag that a page shows exists', () => {
  const shown = PAGES.flatMap(({ path, text }) => commandLinesIn(text).map((line) => ({ path, line })));
  expect(shown.length).toBeGreaterThan(200);
  expect(shown.flatMap(({ path, line }) => unknownWordsIn(line).map((word) => `${path}: ${word} in ${line}`))).toEqual(
    [],
  );
  expect(unknownWordsIn('callers total --deep')).toEqual(['--deep']);
  expect(unknownWordsIn('token mint')).toEqual(['mint']);
});

test('each link leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap(({ path, text }) =>
    [...withoutCode(text).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => !leadsSomewhere(join(PROJECT, file ? join(dirname(path), file) : path), anchor))
      .map(([link]) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

/** What follows `codeatlas` at the start of a line, a code span or a pipe's part, without quoted text. */
function commandLinesIn(text) {
  const lines = text.replaceAll('\\\n', ' ').matchAll(/(?:^|`|\| )codeatlas ([a-z][^`\n]*)/gm);
  return [...lines].map(([, line]) => line.replace(/'[^']*'|"[^"]*"/g, 'TEXT').split(/ (?:#|\||--|&&) /)[0]);
}

function unknownWordsIn(line) {
  const words = line.split(/[\s,]+/);
  if (SERVERS.includes(words[0])) return [];
  let command = program;
  for (const word of words) {
    const inner = command.commands.find((each) => each.name() === word);
    if (inner) command = inner;
    else if (command.options.length === 0 || command === program)
      return /^[a-z]/.test(word) && command.commands.length > 0 ? [word] : [];
    else break;
  }
  return words.filter((word) => /^--\w/.test(word) && !command.options.some(({ long }) => long === word));
}

function leadsSomewhere(file, anchor) {
  if (!existsSync(file)) return false;
  if (!anchor) return true;
  const headings = [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)];
  return headings.some(
    ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-') === anchor,
  );
}

function withoutCode(text) {
  return text.replace(/```[^]*?```|`[^`\n]*`/g, '');
}
