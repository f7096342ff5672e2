import { oneLine } from '../answers/views.ts';
import { distinct } from '../collections.ts';
import { ANY, namePatternOf, type PathPattern } from '../../contracts/wildcards.ts';
import { type Codeowners, type Dialect, entriesOf, oddCharacterIn, type Rule } from './model.ts';

const OWNER = /^(?:@[\w-]+(?:\/[\w.-]+)?|[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+)$/;

export const github: Dialect = {
  locations: ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'],
  parse(text) {
    const rules: Rule[] = [];
    const problems: Codeowners['problems'] = [];
    for (const { line, pattern, rest } of entriesOf(text)) {
      const owners = rest.replace(/(?:^|[ \t])#.*/s, '').match(/[^ \t]+/g) ?? [];
      const fault = faultIn(pattern, owners);
      if (fault) problems.push({ line, text: `is skipped: ${fault}` });
      else rules.push({ view: { line, pattern, owners: distinct(owners) }, pattern: patternOf(pattern) });
    }
    return { sections: [rules], problems };
  },
};

function faultIn(pattern: string, owners: string[]): string | undefined {
  const odd = oddCharacterIn(pattern + owners.join(''));
  if (odd) return `it holds ${odd}`;
  if (pattern.startsWith('\\#')) return 'GitHub cannot escape a leading #';
  if (pattern.startsWith('!')) return 'GitHub has no negation with !';
  const bare = pattern.replace(/\\./g, '_');
  if (/[[\]]/.test(bare)) return 'GitHub has neither character ranges nor sections; write a bracket as \\[';
  if (bare.includes('***')) return 'three stars in a row are no pattern';
  const stranger = owners.find((owner) => !OWNER.test(owner));
  return stranger && `${JSON.stringify(oneLine(stranger, 60))} is not @user, @org/team or an email address`;
}

/** As in gitignore, except that `docs/*` stops at the folder's own files. */
function patternOf(text: string): PathPattern {
  const names = text.replace(/^\/|\/$/g, '').split('/');
  const isAnchored = text.slice(0, -1).includes('/');
  const parts = names.map((name) => (name === '**' ? ANY : namePatternOf(name)));
  const last = names.at(-1);
  const below: PathPattern = text.endsWith('/') || last === '**' ? [[ANY], ANY] : last === '*' ? [] : [ANY];
  // A folder that `**/` stands for is at least one name deep.
  const folder: PathPattern = last === '**' && text.endsWith('/') ? [[ANY]] : [];
  return [...(isAnchored ? [] : ([ANY] as const)), ...parts, ...folder, ...below];
}
