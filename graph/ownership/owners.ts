import { type Host, HOST_NAMES, type RuleView } from '../../contracts/operations/history/views.ts';
import { doubtAbout } from '../answers/blind-spots.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { lackOf } from '../answers/sight.ts';
import { distinct, groupBy } from '../collections.ts';
import { shortlistOf } from '../shortlist.ts';
import { github } from './github.ts';
import { gitlab } from './gitlab.ts';
import { matchesPath } from '../../contracts/wildcards.ts';
import type { Codeowners, Rule } from './model.ts';

export const DIALECTS = { github, gitlab };

const LOCATIONS = distinct([...github.locations, ...gitlab.locations]);
const GITLAB_SYNTAX = /^[ \t]*\^?\[[^\]\n]+\](?:\[\d+\])?(?:[ \t]|$)|[ \t]@@\w/m;

export interface Owners {
  host: Host;
  /** Why this host's rules were used. */
  basis: string;
  /** The CODEOWNERS file. Without one, `byPath` is empty, and `whyNone` says why in a sentence. */
  path?: string;
  whyNone?: string;
  problems: Codeowners['problems'];
  byPath: Map<string, Ownership>;
}

export interface Ownership {
  /** Of all the rules. It is empty for a path without an owner. */
  owners: string[];
  rules: RuleView[];
}

/** What CODEOWNERS says about these files. It needs neither git nor ingest. */
export async function ownersOf(context: Context, paths: readonly string[], chosenHost?: Host): Promise<Owners> {
  const files = await filesOf(context);
  const { host, basis } = chosenHost ? { host: chosenHost, basis: 'as asked' } : hostOf(context, files.texts);
  const { locations, parse } = DIALECTS[host];
  const path = locations.find((location) => context.tree.file(location));
  const text = path && files.texts.get(path);
  if (path === undefined || text === undefined) {
    return { host, basis, whyNone: whyNone(context, host, path), problems: [], byPath: new Map() };
  }
  const { decidingRules, problems } = (files.parsed[host] ??= deciderOf(parse(text)));
  const ownershipOf = (file: string): Ownership => {
    const rules = decidingRules(file).map(({ view }) => ({ path, ...view }));
    return { owners: distinct(rules.flatMap(({ owners }) => owners)), rules };
  };
  return { host, basis, path, problems, byPath: new Map(paths.map((file) => [file, ownershipOf(file)])) };
}

interface Decider extends Pick<Codeowners, 'problems'> {
  /** In each section, an exclusion that matches, or else the last line that does. */
  decidingRules(path: string): Rule[];
}

export function deciderOf({ sections, problems }: Codeowners): Decider {
  const linesFor = shortlistOf(
    sections.flatMap((rules, section) => rules.map((rule) => ({ rule, section }))),
    ({ rule }) => rule.view.pattern.replace(/^!/, ''),
  );
  const decidingRules = (path: string): Rule[] => {
    const names = path.split('/');
    const matches = ({ pattern }: Rule): boolean => matchesPath(pattern, names);
    return [...groupBy(linesFor(path), ({ section }) => section).values()].flatMap((lines) => {
      const rules = lines.map(({ rule }) => rule);
      return rules.find((rule) => rule.isExclusion && matches(rule)) ?? rules.findLast(matches) ?? [];
    });
  };
  return { decidingRules, problems };
}

const filesOf = remembered(async ({ graph, tree }: Context) => ({
  texts: await graph.sources(LOCATIONS.filter((path) => tree.file(path))),
  parsed: {} as Partial<Record<Host, Decider>>,
}));

function hostOf({ repository, tree }: Context, texts: ReadonlyMap<string, string>): { host: Host; basis: string } {
  const named = repository.isRemote && /^(?:\w+:\/\/)?[^/:]*?\b(github|gitlab)\b/.exec(repository.root)?.[1];
  if (named) return { host: named as Host, basis: 'its host' };
  const [onGithub, onGitlab] = [tree.file('.github/CODEOWNERS'), tree.file('.gitlab/CODEOWNERS')];
  if (!onGithub !== !onGitlab)
    return { host: onGithub ? 'github' : 'gitlab', basis: `it has ${(onGithub ?? onGitlab)!.path}` };
  if ([...texts.values()].some((text) => GITLAB_SYNTAX.test(text)))
    return { host: 'gitlab', basis: 'it uses sections or roles' };
  if (tree.file('.gitlab-ci.yml')) return { host: 'gitlab', basis: 'it has .gitlab-ci.yml' };
  return { host: 'github', basis: 'assumed' };
}

function whyNone({ tree, sight }: Context, host: Host, path: string | undefined): string {
  if (path === undefined) {
    const stray = tree.files.find((file) => /(?:^|\/)codeowners(?:\.(?:txt|md))?$/i.test(file.path));
    const remark = stray ? ` It does not read ${stray.path}.` : '';
    return `No CODEOWNERS file is indexed where ${HOST_NAMES[host]} looks: ${DIALECTS[host].locations.join(', ')}.${remark}`;
  }
  const cause = sight.level === 'code' ? `was ${doubtAbout(tree.file(path)!)}` : `needs ${lackOf(sight)}`;
  return `Could not tell the owners: ${path} ${cause}.`;
}
