import { counted } from '../../../contracts/operations/answer.ts';
import { doubtAbout, isSkippedCode } from '../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { distinct } from '../../../graph/collections.ts';
import { linesOf } from '../../../graph/intent/pins.ts';
import type { Section } from './fit.ts';
import type { Request } from './pin.ts';
import { placesFor } from './places.ts';
import { readingOf } from './reading.ts';
import { assetsFor, type PinnedAssets } from './sections/assets.ts';
import { changeTaskFor } from './sections/change-task.ts';
import { codeSection } from './sections/code.ts';
import { doneSection } from './sections/done.ts';
import { impactSection, impactsOf } from './sections/impact.ts';
import { decisionSection, noteSection, ruleSection } from './sections/intent.ts';
import { reuseSection } from './sections/reuse.ts';
import { testSection, testsFor } from './sections/tests.ts';
import type { Work } from './sections/work.ts';
import { unpaged } from './unpaged.ts';

/** All that a brief could say, before it is cut to its budget. */
export interface Material {
  sections: Section[];
  places: Work['places'];
  assets: PinnedAssets;
  /** What could not be looked at. */
  gaps: string[];
}

/** What lies around a place is told only for those with this share of the best score. */
const MAIN_SHARE = 0.55;

export async function materialFor(paged: Context, request: Request): Promise<Material> {
  const context = unpaged(paged);
  const { options } = request;
  const assets = await assetsFor(context, request);
  const changeTask = options.change_task === undefined ? undefined : await changeTaskFor(context, options.change_task);
  const reading = readingOf(context, request);
  const found = await placesFor(context, reading, changeTask?.leads ?? []);
  const { places } = found;
  const concepts = [reading.code, reading.prose, reading.title].flatMap((goal, place) =>
    goal.concepts.map(({ term, weight }) => [term, weight * 2 ** place] as const),
  );
  const work: Work = {
    context,
    reading,
    ...found,
    main: places.filter(({ score }, index) => score >= MAIN_SHARE || index < 2),
    wanted: new Map(concepts),
    sources: await linesOf(context, distinct(places.map(({ path }) => path))),
  };
  const impacts = await impactsOf(work, options.project);
  const tests = await testsFor(work, impacts);
  const [rules, decisions] = [await ruleSection(work), await decisionSection(work)];
  const sections = [
    ...(changeTask ? [changeTask.section] : []),
    assets.section,
    codeSection(work),
    await reuseSection(work),
    impactSection(impacts),
    rules,
    decisions,
    await noteSection(work, changeTask?.id),
    await testSection(work, tests),
    await doneSection(work, tests, changeTask?.id),
  ];
  return { sections, places, assets: assets.pinned, gaps: gapsOf(work, request, sections) };
}

function gapsOf(
  { context: { tree, sight }, places }: Work,
  { options }: Request,
  sections: readonly Section[],
): string[] {
  const skipped = tree.where(isSkippedCode);
  const empty = sections.filter(({ key, entries }) => entries.length === 0 && key !== 'assets');
  const none = places.length > 0 ? 'None found for this code' : 'Could not tell without code to start from';
  return [
    options.issue_lacks && `Of the issue: ${options.issue_lacks}.`,
    skipped[0] &&
      `${counted(skipped.length, 'source file')} not indexed, such as ${skipped[0].path} (${doubtAbout(skipped[0])}).`,
    sight.level === 'metadata'
      ? 'Source, rules, decisions and notes: you see names and places only.'
      : empty.length > 0 && `${none}: ${empty.map(({ title }) => title.toLowerCase()).join(', ')}.`,
  ].filter((gap) => typeof gap === 'string');
}
