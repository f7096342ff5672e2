import { oneLine } from '../answers/views.ts';
import { distinct } from '../collections.ts';
import { ANY, namePatternOf, type PathPattern } from '../../contracts/wildcards.ts';
import { type Codeowners, type Dialect, entriesOf, oddCharacterIn, type Rule } from './model.ts';

const HEADING = /^(\^?)\[([^\]]*)\](?:\[([\s\d]*)\])?([\s\w@./-]*)/;
const OWNER =
  /(?<![\w@.+-])(?:@@(?:developer|maintainer|owner)s?\b|[\w.%+-]+@[\w-]+(?:\.[\w-]+)+|@\w[\w./-]*(?<![./]))/gi;

interface Section {
  name?: string;
  isOptional: boolean;
  rules: Rule[];
}

export const gitlab: Dialect = {
  locations: ['CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'],
  parse(text) {
    const problems: Codeowners['problems'] = [];
    let section: Section = { isOptional: false, rules: [] };
    let heading = { line: 0, owners: [] as string[], approvals: 1 };
    const sections = new Map<string | undefined, Section>([[undefined, section]]);

    for (const { line, whole, pattern, rest } of entriesOf(text)) {
      const report = (problem: string): void => void problems.push({ line, text: problem });
      const [head, caret, name = '', approvals, defaults = ''] = HEADING.exec(whole) ?? [];
      if (head !== undefined) {
        const key = name.toLowerCase();
        section = sections.get(key) ?? { name, isOptional: true, rules: [] };
        sections.set(key, section);
        section.isOptional &&= caret === '^';
        heading = { line, owners: ownersIn(defaults, report), approvals: Number(approvals) || 1 };
        const unread = whole.slice(head.length);
        if (unread && unread[0] !== '#') report(`is a section heading, and ${quoted(unread)} in it is ignored`);
      } else if (/^\^?\[/.test(whole)) {
        report('is skipped: its section heading has no closing bracket');
      } else {
        const odd = oddCharacterIn(pattern);
        if (odd) report(`has ${odd} in its pattern`);
        const isExclusion = pattern.startsWith('!');
        const inherits = !isExclusion && rest === '' && heading.owners.length > 0;
        const owners = isExclusion ? [] : inherits ? heading.owners : ownersIn(rest, report);
        const view = {
          line,
          pattern,
          owners,
          ...(inherits && { owners_line: heading.line }),
          ...(!isExclusion && heading.approvals > 1 && { approvals: heading.approvals }),
        };
        section.rules.push({ view, pattern: patternOf(isExclusion ? pattern.slice(1) : pattern), isExclusion });
      }
    }
    return { sections: [...sections.values()].map(labelled), problems };
  },
};

/** GitLab has no inline comments: whoever is named after a `#` is an owner too. */
function ownersIn(text: string, report: (problem: string) => void): string[] {
  const [listed = '', comment = ''] = text.split(/(?:^|\s)#(.*)/s);
  const stranger = listed.split(/[\s,;]+/).find((word) => word && !word.match(OWNER));
  if (stranger) report(`names ${quoted(stranger)}, which is no user, group, role or email address, and is ignored`);
  if (comment.match(OWNER)) report('names an owner in a comment, which GitLab reads as well');
  return distinct(text.match(OWNER) ?? []);
}

/** A pattern without a leading slash matches at any depth, and only one with a last slash takes a folder's contents. */
function patternOf(text: string): PathPattern {
  const whole = (text.startsWith('/') ? text.slice(1) : `**/${text}`) + (text.endsWith('/') ? '**/*' : '');
  return whole
    .split('/')
    .map((name, place, { length }) => (name === '**' && place < length - 1 ? ANY : namePatternOf(name)));
}

function labelled({ name, isOptional, rules }: Section): Rule[] {
  if (name === undefined) return rules;
  const label = { section: name, ...(isOptional && { optional: true, approvals: undefined }) };
  return rules.map((rule) => ({ ...rule, view: { ...rule.view, ...label } }));
}

function quoted(text: string): string {
  return JSON.stringify(oneLine(text, 60));
}
