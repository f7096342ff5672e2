import type { Extraction, OutlineSymbol } from '../../../contracts/parsing.ts';
import { type Expression, Kind, SiteKind, UNKNOWN } from '../../facts/model.ts';
import { tidyDoc } from '../../facts/outline.ts';
import { addAnchors, mayHaveAnchors } from '../../marks/anchors.ts';
import type { Dialect } from '../parse.ts';
import { addImport } from '../read/modules.ts';
import type { Embedding } from '../read/program.ts';
import { EVERY_MEANING, type Reader } from '../read/reader.ts';
import { type Block, type Blocks, blocksOf, keepOnly } from './blocks.ts';
import { type Markup, pascalCase, svelteMarkup, vueMarkup } from './markup.ts';

type ScriptExtractor = (text: string, dialect: Dialect, embedding: Embedding) => Extraction | Promise<Extraction>;

const NAME = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
/** A name with its members, after a dot if it is itself a member of something else. */
const CHAIN = new RegExp(
  String.raw`(?<![\p{ID_Continue}$])(?<dot>(?<!\.\.)\.\s*)?(?<names>${NAME}(?:[?!]?\.${NAME})*)`,
  'gu',
);
const KEYWORDS = new Set(
  'as async await const else extends false function if in instanceof let new null of return this true typeof undefined void'.split(
    ' ',
  ),
);

/** A Vue or Svelte file: its script blocks as one module, and its markup as the uses of the component. */
export async function extractComponent(
  text: string,
  fileName: string,
  extractScript: ScriptExtractor,
): Promise<Extraction> {
  const blocks = blocksOf(text);
  const isVue = /\.vue$/i.test(fileName);
  const scripts = blocks.scripts.filter(dialectOf);
  const dialects = scripts.map(dialectOf);
  const dialect = (['tsx', 'ts'] as const).find((each) => dialects.includes(each)) ?? 'jsx';
  const markup = isVue ? vueMarkup(text, blocks) : svelteMarkup(text, blocks);
  const name = pascalCase(fileName.replace(/^.*\/|\.\w+$/g, '')) || 'default';
  // Without `setup`, a Vue template sees only what the instance offers.
  const seesScript = !isVue || scripts.some(({ attributes }) => attributes.has('setup'));

  const extraction = await extractScript(keepOnly(text, scripts), dialect, {
    defaultName: name,
    read(reader) {
      const component = defineComponent(reader, name, markup, scripts);
      for (const script of blocks.scripts) readAttributes(reader, script);
      reader.inside(component, () => {
        readMarkup(reader, markup, seesScript && !markup.isForeign);
        if (!isVue) readStores(reader);
      });
    },
  });
  extraction.symbols.sort((a, b) => a.start - b.start);
  const foreign = blocks.scripts.find((script) => !dialectOf(script));
  if (foreign) extraction.problem ??= `its script in ${foreign.attributes.get('lang')} is not read`;
  addComments(extraction, name, text, blocks);
  return extraction;
}

function dialectOf({ attributes }: Block): Dialect | undefined {
  const language = attributes.get('lang') || 'js';
  if (language === 'tsx') return language;
  return /^(?:ts|typescript)$/.test(language) ? 'ts' : /^(?:jsx?|javascript)$/.test(language) ? 'jsx' : undefined;
}

/** The script's default export is the component. Where there is none, the markup stands for it. */
function defineComponent(
  reader: Reader,
  name: string,
  markup: Markup,
  scripts: readonly Block[],
): OutlineSymbol | undefined {
  if (reader.hasDefaultExport) return reader.outline.symbols.find(({ qualifiedName }) => qualifiedName === name);
  const { start = 0 } = scripts[0]?.outer ?? {};
  const span = markup.span ?? { start, end: start + 1 };
  const symbol = reader.outline.add(undefined, markup, {
    name,
    type: 'Function',
    start: reader.lineAt(span.start),
    end: reader.lineAt(span.end - 1),
    signature: `<${name}>`,
    exported: true,
  });
  const declaration = reader.facts.declare(Kind.Function, name);
  declaration.symbol = symbol;
  reader.facts.addExport('default', reader.facts.declared(declaration));
  return symbol;
}

function readAttributes(reader: Reader, { attributes, outer }: Block): void {
  const source = attributes.get('src');
  if (source) addImport(reader, source, outer.start);
  let list = attributes.get('generic') ?? attributes.get('generics') ?? '';
  for (let before = ''; before !== list;) [before, list] = [list, list.replace(/=>|[<([{][^<>()[\]{}]*[>)\]}]/g, '')];
  for (const [, name] of list.matchAll(/(?:^|,)\s*(?:const\s+)?([\w$]+)/g)) {
    reader.facts.declare(Kind.TypeParameter, name!, reader.moduleScope);
  }
}

/** A name is bound only where nothing in the markup could hide it. Any other use is kept by its name. */
function readMarkup(reader: Reader, { expressions, tags, locals }: Markup, seesScript: boolean): void {
  const { facts, moduleScope } = reader;
  const boundTo = (name: string): Expression | undefined =>
    moduleScope.own(name) && !locals.has(name) ? reader.name(name, EVERY_MEANING) : undefined;
  const use = (offset: number, first: Expression, members: readonly string[], isCalled: boolean): void => {
    let value = first;
    for (const member of members) {
      reader.site(SiteKind.Reference, offset, value);
      value = facts.member(value, member);
    }
    reader.site(isCalled ? SiteKind.Call : SiteKind.Reference, offset, value);
  };

  for (const { offset, name } of tags) {
    const [first, ...members] = name.split('.') as [string, ...string[]];
    const lowered = first[0]!.toLowerCase() + first.slice(1);
    use(
      offset,
      boundTo(first) ?? (members.length ? undefined : importNamed(reader, lowered)) ?? facts.member(UNKNOWN, first),
      members,
      true,
    );
  }
  for (const { offset, code, parameters } of expressions) {
    for (const { 0: written, groups, index } of code.matchAll(CHAIN)) {
      const [first, ...members] = groups!.names!.split(/[?!]?\./) as [string, ...string[]];
      const after = code.slice(index + written.length, index + written.length + 20);
      const isKey =
        members.length === 0 &&
        /^\s*:/.test(after) &&
        /[{,]$/.test(code.slice(Math.max(0, index - 100), index).trimEnd());
      if (isKey || (!groups!.dot && KEYWORDS.has(first))) continue;
      const isParameter = parameters?.has(first);
      const bound =
        seesScript && !groups!.dot && !isParameter ? (boundTo(first) ?? boundTo(first.replace(/^\$/, ''))) : undefined;
      // A local of the markup is nobody's namesake, unless the script has one.
      const isOwn = !groups!.dot && (isParameter || locals.has(first)) && seesScript && !moduleScope.own(first);
      // A store's value has other members than the store.
      const isStore = bound !== undefined && !moduleScope.own(first);
      if (isStore) reader.site(SiteKind.Reference, offset + index, bound);
      const value = isOwn || isStore ? UNKNOWN : (bound ?? facts.member(UNKNOWN, first));
      use(offset + index, value, members, /^\s*(?:\?\.)?\(/.test(after));
    }
  }
}

/** Vue also finds `<user-card>` under the name `userCard`. */
function importNamed(reader: Reader, name: string): Expression | undefined {
  return reader.moduleScope.own(name)?.kind === Kind.Import ? reader.name(name) : undefined;
}

/** In Svelte, `$count` reads the store `count`. */
function readStores(reader: Reader): void {
  for (const { 1: name, index } of reader.text.matchAll(/(?<![\w$.])\$([a-zA-Z_]\w*)\b(?![(<])/g)) {
    if (reader.moduleScope.own(name!)) reader.site(SiteKind.Reference, index, reader.name(name!));
  }
}

/** A comment that opens the file, or that starts with `@component`, is the component's doc. */
function addComments(extraction: Extraction, name: string, text: string, { comments }: Blocks): void {
  const doc = comments
    .map(({ start, end }) => ({ start, prose: text.slice(start + '<!--'.length, end - '-->'.length).trim() }))
    .find(
      ({ start, prose }) =>
        prose.startsWith('@component') || (start === 0 && !/^(?:eslint|prettier|svelte)-/.test(prose)),
    )
    ?.prose.replace(/^@component\b/, '');
  const component = extraction.symbols.find(({ qualifiedName }) => qualifiedName === name);
  if (doc)
    for (const documented of [extraction, component ?? {}] as Pick<Extraction, 'doc'>[])
      documented.doc ??= tidyDoc(doc);
  if (mayHaveAnchors(text)) addAnchors(extraction, text, comments);
}
