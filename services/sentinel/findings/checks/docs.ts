import { posix } from 'node:path';
import { packagesOf } from '../../../../graph/analysis/packages.ts';
import { isSource } from '../../../../graph/answers/blind-spots.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { fileNameOf, folderOf, hasContent, moduleNameOf } from '../../../../graph/tree.ts';
import { goneTest, isInCode } from './absence.ts';
import type { Check, Observation } from './check.ts';
import type { Inventory } from './inventory.ts';
import { type Mention, mentionsIn } from './mentions.ts';

type Placed = Mention & { path: string };

const DOCUMENT = /\.(?:mdx?|rst)$/i;
/** They tell of what once was, or of what is to come. */
const HISTORICAL =
  /change(?:log|s|set)|history|news|release|migrat|upgrad|(?:^|\/)(?:adrs?|decisions|rfcs?|[a-z]eps?|proposals?|plans?|blog|archived?|versioned_docs)\/|template/i;
const STAND_IN =
  /(?:^|[/._-])(?:foo|bar|baz|my|your|some|example|sample|name|path|file\d?|x+)(?:[/._A-Z-]|$)|[A-Z]_(?:NAME|TYPE|ID)\b/;
/** Sphinx links to a symbol by its full name. */
const DOTTED_NAME = /^\w+(?:\.\w+){2,}(?<!\.(?:mdx?|rst|[cm]?[jt]sx?|json|ya?ml))$/;

export const DOCS: Check = {
  name: 'docs',
  reads: 'text',
  async run(inventory) {
    const documents = inventory.files.filter(
      (file) =>
        hasContent(file) &&
        DOCUMENT.test(file.path) &&
        !HISTORICAL.test(file.path) &&
        ['docs', 'tooling'].includes(inventory.roleOf(file.path)!),
    );
    if (documents.length === 0) return { found: [] };
    const sources = await inventory.context.graph.sources(documents.map(({ path }) => path));
    const mentions = [...sources].flatMap(([path, text]) => mentionsIn(text).map((each) => ({ ...each, path })));
    const byKind = groupBy(mentions, ({ kind }) => kind);
    const commands = byKind.get('command') ?? [];
    const found = [
      ...(await gonePaths(inventory, [...(byKind.get('link') ?? []), ...(byKind.get('path') ?? [])])),
      ...(await goneScripts(inventory, commands)),
      ...(await goneSubcommands(inventory, commands)),
      ...(await goneTools(inventory, byKind.get('tool') ?? [])),
    ];
    // One finding for each name in a document, at its first mention.
    const repeats = groupBy(
      found.sort((a, b) => a.line! - b.line!),
      ({ path, key }) => `${path}\n${key}`,
    );
    return { found: [...repeats.values()].map(([first]) => first!) };
  },
};

function observed({ path, line }: Placed, key: string, message: string): Observation {
  return { path, line, key, severity: 'medium', message };
}

async function gonePaths(inventory: Inventory, mentions: Placed[]): Promise<Observation[]> {
  const { tree } = inventory.context;
  const isGone = await goneTest(inventory);
  const byName = groupBy(tree.files, ({ path }) => fileNameOf(path));
  const missing = mentions.flatMap((mention) => {
    const { kind, text, path } = mention;
    const beside = posix.join(folderOf(path), text.replaceAll('%20', ' '));
    // A site generator gives its own meaning to other links.
    if (text.startsWith('/') || !/\.[a-z]{1,5}$/.test(text) || /\.html?$/.test(text) || STAND_IN.test(text)) return [];
    if (DOTTED_NAME.test(text) || tree.file(posix.normalize(text)) || !isGone(beside)) return [];
    if (kind === 'link') return [mention];
    // In a folder that this repository never had, it is a path of the reader's project.
    const isOurs = tree.folders.has(folderOf(text)) || tree.folders.has(folderOf(beside));
    const isAbridged = byName.get(fileNameOf(text))?.some((file) => file.path.endsWith(`/${text}`));
    return isOurs && !isAbridged && isGone(text) ? [mention] : [];
  });
  const found: Observation[] = [];
  for (const [text, same] of groupBy(missing, (mention) => mention.text)) {
    // A data file that the code names is one that it reads or writes where it is run.
    const isConvention =
      !isSource(text) && (await isInCode(inventory, text, new RegExp(`["'\`]${text.replaceAll('.', '\\.')}["'\`]`)));
    for (const mention of same.filter(({ kind }) => kind === 'link' || !isConvention)) {
      const verb = mention.kind === 'link' ? 'links to' : 'names';
      found.push(observed(mention, text, `It ${verb} ${text}, which does not exist.`));
    }
  }
  return found;
}

/** `npm run` and `make`. Any manifest or Makefile of the repository may be the one that is meant. */
async function goneScripts({ context }: Inventory, commands: Placed[]): Promise<Observation[]> {
  const runners = [
    {
      // Bun runs a file in the same way.
      typed: /^(?:npm|pnpm|yarn|bun) run(?: -[\w-]+)* ([a-z][\w:.-]*)(?<!\.[cm]?[jt]sx?)(?: |$)/,
      file: 'package.json',
      declared: (name: string) => `"${name}"`,
    },
    { typed: /^make ([a-z][\w-]*)(?: |$)/, file: 'Makefile', declared: (name: string) => name },
  ];
  const found: Observation[] = [];
  for (const { typed, file, declared } of runners) {
    const uses = commands.flatMap(
      (mention) =>
        typed
          .exec(mention.text)
          ?.slice(1)
          .map((name) => ({ mention, name })) ?? [],
    );
    const paths =
      uses.length > 0 ? context.tree.files.map(({ path }) => path).filter((path) => fileNameOf(path) === file) : [];
    const text = [...(await context.graph.sources(paths)).values()].join('\n');
    // These can give a Makefile any target.
    if (!text || /^(?:%:|-?include )/m.test(text)) continue;
    for (const { mention, name } of uses.filter(
      (use) => !text.includes(declared(use.name)) && !STAND_IN.test(use.name),
    ))
      found.push(observed(mention, `run ${name}`, `It says to run ${name}, which no ${file} declares.`));
  }
  return found;
}

/** The word after one of the repository's own programs. */
async function goneSubcommands(inventory: Inventory, commands: Placed[]): Promise<Observation[]> {
  const { context } = inventory;
  const programs = new Set((await packagesOf(context)).flatMap((each) => each.commands.map(([name]) => name)));
  const uses = commands.flatMap((mention) => {
    const [, program, word] = /^(?:npx )?([\w-]+) ([a-z][a-z-]{2,})(?: |$)/.exec(mention.text) ?? [];
    return programs.has(program!) && !STAND_IN.test(word!) ? [{ mention, program: program!, word: word! }] : [];
  });
  if (uses.length === 0) return [];
  const modules = new Set(
    context.tree.files.filter(({ path }) => !DOCUMENT.test(path)).map(({ path }) => moduleNameOf(path)),
  );
  const gone = new Set<string>();
  for (const word of distinct(uses.map((use) => use.word))) {
    const spellings = distinct([word, word.replaceAll('-', '_')]);
    if (spellings.some((each) => modules.has(each)) || (await context.graph.nodesByName(spellings)).length > 0)
      continue;
    if (!(await isInCode(inventory, word, new RegExp(`["'\`]${word}["'\` ]`)))) gone.add(word);
  }
  // A program that takes files has no such words.
  const withSubcommands = new Set<string>();
  for (const [program, own] of groupBy(uses, (use) => use.program)) {
    const words = distinct(own.map(({ word }) => word));
    if (words.filter((word) => gone.has(word)).length * 2 <= words.length) withSubcommands.add(program);
  }
  return uses
    .filter(({ program, word }) => gone.has(word) && withSubcommands.has(program))
    .map(({ mention, program, word }) =>
      observed(
        mention,
        `${program} ${word}`,
        `It says to run \`${program} ${word}\`, and no code names such a command.`,
      ),
    );
}

async function goneTools(inventory: Inventory, tools: Placed[]): Promise<Observation[]> {
  const found: Observation[] = [];
  for (const [name, mentions] of groupBy(tools, ({ text }) => text)) {
    if (await isInCode(inventory, name, new RegExp(`\\b${name}\\b`))) continue;
    found.push(
      ...mentions.map((each) => observed(each, `tool ${name}`, `It names the tool ${name}, and no code does.`)),
    );
  }
  return found;
}
