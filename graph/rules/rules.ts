import { type RuleSettings, SETTINGS_FILE } from '../../contracts/repository-settings.ts';
import { PRIORITIES, type Priority } from '../../contracts/rules.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import type { PathTest } from '../../contracts/globs.ts';
import { mistakeIn, settingsOf } from '../repository-settings.ts';

export interface Rule {
  id: string;
  /** What it asks for: the author's text, or else its predicates in words. */
  text: string;
  priority: Priority;
  isActive: boolean;
  /** Where it is written. */
  path: string;
  line: number;
  /** What code checks of it, in words. A rule without any is for readers alone. */
  predicates: string[];
  governs: PathTest;
  settings: RuleSettings;
}

export interface Rules {
  /** By priority, and then as written. Inactive ones are among them. */
  rules: Rule[];
  /** Why the rules could not be read. There may be some, though `rules` is empty. */
  unreadable?: string;
}

/** The rules in the `codeatlas.yaml` of this generation or overlay. */
export const rulesOf = remembered(async (context: Pick<Context, 'graph' | 'tree'>): Promise<Rules> => {
  const file = await settingsOf(context);
  if (!file.settings.rules) return { rules: [], unreadable: mistakeIn(file, 'rules') };
  const { matcherOf } = await import('../globs.ts');
  const rules = file.settings.rules.map((settings, index): Rule => {
    const { id, text, priority, status, except = [] } = settings;
    const [isIn, isSpared] = [matcherOf(scopeOf(settings)), matcherOf(except)];
    const predicates = predicatesOf(settings);
    return {
      id,
      text: text ?? `${predicates.join('; ').replace(/^./, (first) => first.toUpperCase())}.`,
      priority,
      isActive: status === 'active',
      path: SETTINGS_FILE,
      line: file.lineOf(['rules', index]),
      predicates,
      governs: (path) => isIn(path) && !isSpared(path),
      settings,
    };
  });
  return { rules: rules.sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority)) };
});

/** The globs of the files that a rule is about. */
export function scopeOf({ paths, layers = [], independent = [], ...rest }: RuleSettings): string[] {
  if (paths?.length) return paths;
  const parts = [...layers.flat(), ...independent];
  const isAboutAll = parts.length === 0 || rest.forbid || rest.forbid_packages || rest.no_cycles || rest.pattern;
  return isAboutAll ? ['**'] : parts;
}

function predicatesOf(settings: RuleSettings): string[] {
  const { forbid, allow, forbid_packages, allow_packages, layers, independent, no_cycles, pattern } = settings;
  const but = (allowed: string[] | undefined): string => (allowed?.length ? `, except ${allowed.join(', ')}` : '');
  return [
    forbid && `no dependency on ${forbid.join(', ')}${but(allow)}`,
    forbid_packages && `no use of the packages ${forbid_packages.join(', ')}${but(allow_packages)}`,
    layers && `layers depend downwards only: ${layers.map((layer) => layer.join(' + ')).join(' > ')}`,
    independent && `no dependency between ${independent.join(', ')}`,
    no_cycles && 'no import cycles',
    ...(pattern ?? []).map((each) => `no code like \`${each}\``),
  ].filter((predicate) => predicate !== undefined);
}
