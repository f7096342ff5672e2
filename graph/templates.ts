import { posix } from 'node:path';
import type { GraphReader } from '../contracts/store.ts';
import { distinct } from './collections.ts';
import { innermostAt, symbolsIn } from './nodes.ts';
import { folderOf } from './tree.ts';

/** Each template is a search of the repository's text. */
export const MOST_TEMPLATES = 20;

/** Their engines let a name go without its extension. */
const SHORTENED = /\.(?:ejs|pug|jade|hbs|handlebars|mustache|njk|liquid|cshtml)$/;
const SPELT_OUT = /\.(?:html?|jinja2?|j2|djhtml|mako|twig|tmpl|tpl|gohtml|tera|ftlh?|erb)$/;
const IN_TEMPLATE_FOLDER = /(?:^|\/)(?:templates|jinja2)\/.*\.(?:txt|xml|md|svg)$/;
const SEARCH_ROOT = /^(?:_?templates|jinja2|views|partials|_?layouts|_includes)$/i;
const LOADS = /render|view|partial|layout|template|include|extends|\{\{#?>/i;
const PROSE = /\.(?:md|rst|po|pot)$/;
/** Pug and Handlebars name a template without quotes. */
const NAME = /["'`]([\w@./-]+)["'`]|(?:^\s*(?:include|extends) |\{\{#?> ?)([\w./-]+)/g;

/** A line that names a template, in the symbol or file `from`. */
export interface Naming {
  from: string;
  line: number;
  template: string;
}

export function isTemplate(path: string): boolean {
  return SPELT_OUT.test(path) || SHORTENED.test(path) || IN_TEMPLATE_FOLDER.test(path);
}

/** Where strings name these templates. Which folders an engine searches is a setting, so each is a guess. */
export async function namingsOf(graph: GraphReader, templates: readonly string[]): Promise<Naming[]> {
  const found: { path: string; line: number; template: string }[] = [];
  for (const template of templates) {
    const word = posix.basename(template).replace(SHORTENED, '');
    const holders = (await graph.filesContaining(word, { ignoreCase: false })).filter(
      (path) => path !== template && (isTemplate(path) || !PROSE.test(path)),
    );
    for (const [path, text] of await graph.sources(holders)) {
      for (const [index, code] of text.split('\n').entries()) {
        if (code.includes(word) && names(code, path, template)) found.push({ path, line: index + 1, template });
      }
    }
  }
  const symbols = await symbolsIn(graph, distinct(found.map(({ path }) => path)));
  const holderAt = (path: string, line: number): string => {
    const holder = innermostAt(
      // The framework reads a field such as `template_name`, so what depends on the template is the class.
      symbols.filter((symbol) => symbol.path === path && symbol.type !== 'Property'),
      line,
    );
    return holder?.id ?? path;
  };
  return found.map(({ path, line, template }) => ({ from: holderAt(path, line), line, template }));
}

function names(code: string, path: string, template: string): boolean {
  const spellings = LOADS.test(code) ? [template, template.replace(SHORTENED, '')] : [template];
  return [...code.matchAll(NAME)].some(([, quoted, bare]) =>
    spellings.some((spelling) => mayLeadTo((quoted ?? bare)!, path, spelling)),
  );
}

function mayLeadTo(written: string, from: string, template: string): boolean {
  if (posix.join(folderOf(from), written) === template) return true;
  const name = written.replace(/^(?:\.*\/)+/, '');
  if (!`/${template}`.endsWith(`/${name}`)) return false;
  // Below a folder of templates, `list.html` is not `orders/list.html`.
  const folders = template.slice(0, -name.length).split('/').slice(0, -1);
  const root = folders.findLastIndex((folder) => SEARCH_ROOT.test(folder));
  return root < 0 || root === folders.length - 1;
}
