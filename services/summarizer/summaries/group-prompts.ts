import * as z from 'zod';
import { pathOfId } from '../../../contracts/graph.ts';
import type { DiscoveredFeature, Summary } from '../../../contracts/summaries.ts';
import { clipped, oneLine } from '../../../graph/answers/views.ts';
import { compareText, distinct } from '../../../graph/collections.ts';
import { type Group, type Grouping, namedId } from '../../../graph/features/model.ts';
import type { FileTree } from '../../../graph/tree.ts';
import { grounded } from '../models/grounding.ts';
import type { Profile } from '../models/profile.ts';
import { linesWithin, type Question, roomFor } from '../models/prompt.ts';
import { groundedSummary, MAX_SHORT_TEXT, MAX_TEXT, sentences } from './text.ts';

const MAX_NAME = 50;
const MAX_ITEMS = 4;
const MAX_ENTRY_POINTS = 6;
/** Fewer files cannot hide a feature. */
const MIN_FILES_FOR_DISCOVERY = 4;

/** What a reply adds to the summary of a group. */
export type GroupReply = Partial<Omit<Summary, 'model' | 'paths'>>;

export interface GroupPrompt {
  question: Question<unknown>;
  material: string;
  /** The part of the material that comes from the group's own files. Only a change to it calls for a new reply. */
  inputs: string;
  /** Keeps what the material bears out. */
  accept(reply: never): GroupReply;
}

/** The groups, and the summaries so far of their files and of the levels below. */
export interface GroupScope {
  profile: Profile;
  grouping: Grouping;
  tree: FileTree;
  textOf(id: string): string | undefined;
}

const name = sentences('A title of one to four plain words.', MAX_NAME);
const items = (description: string): z.ZodArray<z.ZodString> =>
  z.array(z.string().meta({ maxLength: MAX_SHORT_TEXT })).meta({ description, maxItems: MAX_ITEMS });
const ONLY_THE_MATERIAL = 'Write for a programmer who is new to it, in plain words. Say only what the material shows.';

const FEATURE = {
  purpose: 'feature',
  instructions: `Explain one feature of a program from the summaries of its code. ${ONLY_THE_MATERIAL}`,
  schema: z.object({
    summary: sentences('What the feature is for, in one or two sentences.'),
    name,
    inputs: items('What goes in.'),
    outputs: items('What comes out, effects included.'),
    checks: items('Concrete things to try, each with the result that would confirm that the feature works.'),
  }),
};

const OVERVIEW = {
  purpose: 'overview',
  instructions: `Explain a part of a program from the summaries of its own parts. ${ONLY_THE_MATERIAL}`,
  schema: z.object({ summary: sentences('What it is for as a whole, in two or three sentences.'), name }),
};

const DISCOVERY = {
  purpose: 'discovery',
  instructions:
    'Find behaviours that a user of this program would call a feature, that take several of the listed files, and that ' +
    'are not among the known features. Give each file by its exact path. An empty list is a good answer.',
  schema: z.object({
    features: z
      .array(
        z.object({
          summary: sentences('One sentence.', MAX_SHORT_TEXT),
          name,
          files: z.array(z.string()).meta({ maxItems: 12 }),
        }),
      )
      .meta({ maxItems: MAX_ITEMS }),
  }),
};

/** A group with one child says what the child says, so it needs no prompt for that. */
export function promptsFor(group: Group, scope: GroupScope): GroupPrompt[] {
  const prompts = [
    group.level === 'feature' && featurePrompt(group, scope),
    group.children.length > 1 && overviewPrompt(group, scope),
    group.level === 'component' && group.files.length >= MIN_FILES_FOR_DISCOVERY && discoveryPrompt(group, scope),
  ];
  return prompts.filter((prompt) => prompt !== false);
}

function featurePrompt(group: Group, scope: GroupScope): GroupPrompt | false {
  const room = roomFor(scope.profile, FEATURE);
  // Any other description may come from a file outside the feature, which its readers need not see.
  const declared = [
    group.description?.source === 'declared' && group.description.text,
    ...group.anchors.map(({ notes }) => notes),
  ];
  const notes = distinct(declared.filter((text) => typeof text === 'string'));
  const head = [
    `Feature: ${labelFor(group)}`,
    ...linesWithin(
      notes.map((text) => `Its authors say: ${oneLine(text, MAX_TEXT)}`),
      room / 6,
    ),
    'Code:',
  ];
  // A symbol may have no summary of its own.
  const textOf = (id: string): string | undefined => scope.textOf(id) ?? scope.textOf(pathOfId(id));
  const members = listed(largestFirst(group.members, scope), textOf, room * 0.6);
  if (members.ids.length === 0) return false;
  const entries = group.entryPoints.slice(0, MAX_ENTRY_POINTS).map(({ id, kind, label }) => {
    const about = id === pathOfId(id) ? undefined : scope.textOf(id);
    return `- ${id}${kind === 'route' && label ? ` (${oneLine(label)})` : ''}${about ? `: ${about}` : ''}`;
  });
  const inputs = [...head, ...members.lines].join('\n');
  const ways =
    entries.length > 0 ? linesWithin(['Entered through:', ...entries], room - Buffer.byteLength(inputs)) : [];
  const material = [inputs, ...ways].join('\n');
  const kept = (texts: string[]): string[] =>
    distinct(texts.map((text) => clipped(grounded(text, material), MAX_SHORT_TEXT)).filter(Boolean)).slice(
      0,
      MAX_ITEMS,
    );
  return {
    question: FEATURE,
    material,
    inputs,
    accept: (reply: z.output<typeof FEATURE.schema>) => ({
      ...overviewOf(reply, material),
      inputs: kept(reply.inputs),
      outputs: kept(reply.outputs),
      // A bare name is nothing to try.
      checks: kept(reply.checks.filter((check) => /\S\s+\S/.test(check))),
    }),
  };
}

function overviewPrompt(group: Group, scope: GroupScope): GroupPrompt | false {
  const head = `Name: ${labelFor(group)}\nParts:`;
  const room = roomFor(scope.profile, OVERVIEW) - Buffer.byteLength(head);
  const parts = listed(group.children, scope.textOf, room, (id) => labelFor(scope.grouping.group(id)!));
  const material = [head, ...parts.lines].join('\n');
  const accept = (reply: z.output<typeof OVERVIEW.schema>): GroupReply => overviewOf(reply, material);
  return parts.ids.length > 0 && { question: OVERVIEW, material, inputs: material, accept };
}

function discoveryPrompt(group: Group, scope: GroupScope): GroupPrompt | false {
  const known = scope.grouping.below(group, 'feature');
  const names = known.map(labelFor).sort();
  const head = `${oneLine(`Known features: ${names.join(', ')}`, MAX_TEXT)}\nFiles:`;
  const room = roomFor(scope.profile, DISCOVERY) - Buffer.byteLength(head);
  const files = listed(largestFirst(group.files, scope), scope.textOf, room);
  const material = [head, ...files.lines].join('\n');

  function accept({ features }: z.output<typeof DISCOVERY.schema>): GroupReply {
    const taken = new Set(known.flatMap((feature) => [namedId('feature', feature.name), feature.files.join()]));
    const discovered: DiscoveredFeature[] = [];
    for (const feature of features.slice(0, MAX_ITEMS)) {
      const paths = files.ids.filter((path) => feature.files.includes(path));
      const [title, text] = [
        nameOf(feature.name, material),
        clipped(grounded(feature.summary, material), MAX_SHORT_TEXT),
      ];
      const keys = [namedId('feature', title ?? ''), paths.join()];
      if (!title || !text || paths.length < 2 || keys.some((key) => taken.has(key))) continue;
      for (const key of keys) taken.add(key);
      discovered.push({ name: title, text, paths });
    }
    return discovered.length > 0 ? { discovered } : {};
  }
  return files.ids.length >= MIN_FILES_FOR_DISCOVERY && { question: DISCOVERY, material, inputs: material, accept };
}

function overviewOf(reply: { summary: string; name: string }, material: string): GroupReply {
  return { text: groundedSummary(reply.summary, material), name: nameOf(reply.name, material) };
}

function nameOf(text: string, material: string): string | undefined {
  const title = grounded(text, material).replace(/\.$/, '');
  return /\p{L}/u.test(title) && !/::|\/.*\./.test(title) && title.length < MAX_NAME ? title : undefined;
}

/** A derived name can come from other files, or from the checkout's folder. Its id holds only a place in the repository. */
function labelFor({ id, name, nameSource }: Group): string {
  return oneLine(nameSource === 'derived' ? id.slice(id.indexOf(':') + 1) : name);
}

/** Size depends on the group's own files alone, which centrality does not. */
function largestFirst(ids: readonly string[], { tree }: GroupScope): string[] {
  const linesOf = (id: string): number => tree.file(pathOfId(id))?.lineCount ?? 0;
  return ids.toSorted((a, b) => linesOf(b) - linesOf(a) || compareText(a, b));
}

/** A line for each of the first that have a summary and fit. They are in the order of their ids, which edits keep. */
function listed(
  ids: readonly string[],
  textOf: GroupScope['textOf'],
  room: number,
  labelOf = (id: string): string => id,
): { ids: string[]; lines: string[] } {
  const summarized = ids.filter((id) => textOf(id) !== undefined);
  const length = Math.max(100, Math.floor(room / summarized.length) - 50);
  const lineOf = (id: string): string => `- ${labelOf(id)}: ${clipped(textOf(id)!, length)}`;
  const fitting = summarized.slice(0, linesWithin(summarized.map(lineOf), room - 30).length).sort();
  const rest = summarized.length > fitting.length ? ['- and smaller ones'] : [];
  return { ids: fitting, lines: [...fitting.map(lineOf), ...rest] };
}
