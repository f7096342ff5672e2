import { qualifiedNameOfId } from '../../../../contracts/graph.ts';
import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { ContextResult } from '../../../../contracts/operations/pages/result.ts';
import { type EntryView, type Part, sizeLabel } from '../../../../contracts/operations/structure/shapes.ts';
import { MAIN_PAGES } from '../../../../contracts/pages.ts';
import { compareText, groupBy } from '../../../../graph/collections.ts';
import type { Group } from '../../../../graph/features/model.ts';
import { aggregated } from '../../../../graph/features/relations.ts';
import { groupPart } from '../../../../graph/features/views.ts';
import { fileNameOf, isWithin, ROOT } from '../../../../graph/tree.ts';
import { rankGroups, type Survey } from '../survey.ts';
import { bulleted, fileLine, groupDiagram, logicLine, numbered, riskLine } from './lines.ts';
import { code, link, nameOf, place, plain, said, section, sentences, some } from './markdown.ts';
import { flowchart } from './mermaid.ts';

const HERE = MAIN_PAGES.overview;
/** Each item is one line, and diagrams have a fixed most, so these keep the page under 300 lines. */
const MOST = { parts: 30, declared: 12, entries: 10, files: 15, logic: 15, risks: 12, callers: 4, callees: 7 };
const FEATURES_NAMED = 6;
const FILES_NAMED = 3;

export function overviewBody(survey: Survey): string[] {
  const { result, facts } = survey;
  const { subject, totals, parts } = result;
  const titled = (title: string, shown: number, total: number): string =>
    total > shown ? `${title} (${shown} of ${total})` : title;
  const groups = parts.map(({ id }) => facts.grouping.group(id)!);
  const files = result.files.slice(0, MOST.files).map((file) => fileLine(file, HERE));
  const logic = result.business_logic.slice(0, MOST.logic).map(logicLine);
  const risks = result.risks.slice(0, MOST.risks).map(riskLine);
  const start = section('Files to read first', numbered(files));
  const isSteered = Boolean(result.steering?.matches);
  return [
    '',
    sentences(
      subject.description && `About: ${said(subject.description)}`,
      `Its code, without tests, docs and tooling, is ${sizeLabel(subject)}`,
    ),
    ...steeringLines(result),
    ...(isSteered ? start : []),
    ...section('Layout', layoutDiagram(survey)),
    ...section(titled('Parts', MOST.parts, totals.parts), [
      ...groupDiagram(groups, survey.relations),
      ...partLines(survey),
    ]),
    ...section('Features that were declared or saved', bulleted(declaredLines(survey))),
    ...section(
      titled('Entry points', MOST.entries, totals.entry_points),
      bulleted(result.entry_points.slice(0, MOST.entries).map(entryLine)),
    ),
    ...(isSteered ? [] : start),
    ...section(
      'Business logic',
      logic.length === 0
        ? []
        : [
            'The functions that decide most and call most, in the files that matter most.',
            '',
            ...numbered(logic),
            ...callDiagram(survey),
          ],
    ),
    ...section(
      titled('Risks', MOST.risks, totals.risks),
      risks.length > 0 ? numbered(risks) : ['None found, within the limits below.'],
    ),
    ...section('Limits', bulleted(result.gaps.map(plain))),
    ...section('More', [
      `- [${MAIN_PAGES.index}](${MAIN_PAGES.index}): ${counted(result.files.length, 'file')}, ranked`,
      `- [${MAIN_PAGES.signatures}](${MAIN_PAGES.signatures}): what the first of them define`,
      `- [${MAIN_PAGES.result}](${MAIN_PAGES.result}): these rankings as data, with their evidence`,
    ]),
  ];
}

function entryLine({ id, kind, label, ...at }: EntryView): string {
  const name = qualifiedNameOfId(id);
  return `${place(at)}${name ? ` ${code(name)}` : ''}: ${kind}${label ? ` ${code(label)}` : ''}`;
}

function steeringLines({ steering }: ContextResult): string[] {
  if (!steering) return [];
  const { focus, issue, matches } = steering;
  const wishes = [focus && `the focus "${plain(focus)}"`, issue && `the issue "${plain(issue)}"`].filter(Boolean);
  const subject = wishes.join(' and ');
  return [
    '',
    matches > 0 ? `Ranked for ${subject}.` : `No code matches ${subject}, so the ranking is the general one.`,
  ];
}

/** The systems, with the components of the one that surrounds the others standing for themselves. */
function layoutDiagram({ facts: { grouping }, files, relations }: Survey): string[] {
  const { systems } = grouping;
  if (systems.length < 2) return [];
  const surrounds = (outer: Group): boolean =>
    systems.some((inner) => inner.folder !== outer.folder && isWithin(inner.folder, outer.folder));
  const units = systems.flatMap((system) => (surrounds(system) ? grouping.below(system, 'component') : system));
  const ids = new Set(units.map(({ id }) => id));
  const unitsOf = (id: string): string[] =>
    (['component', 'system'] as const)
      .flatMap((level) => grouping.above(id, level).map((each) => each.id))
      .filter((each) => ids.has(each));
  const first = rankGroups(units, files).map(({ group }) => group);
  return groupDiagram(first, aggregated(relations, unitsOf)).slice(0, -1);
}

/** Under their systems, where there are several. */
function partLines(survey: Survey): string[] {
  const { grouping, summaries } = survey.facts;
  const parts = survey.result.parts.slice(0, MOST.parts);
  const linesOf = (own: typeof parts): string[] => bulleted(own.map((part) => partLine(survey, part)));
  if (grouping.systems.length < 2) return linesOf(parts);
  return [...groupBy(parts, ({ id }) => grouping.above(id, 'system')[0]!)].flatMap(([group, own]) => {
    const system = groupPart(group, summaries);
    const head = sentences(
      `- System ${nameOf(system)} (${code(`${system.path}/`)}, ${sizeLabel(system)})`,
      said(system.description),
    );
    return [head, ...linesOf(own).map((line) => `  ${line}`)];
  });
}

function partLine({ facts: { grouping, summaries }, files }: Survey, part: ContextResult['parts'][number]): string {
  const group = grouping.group(part.id)!;
  const features = rankGroups(grouping.below(group, 'feature'), files).map((each) => groupPart(each.group, summaries));
  features.sort((a, b) => Number(a.name.endsWith('(other)')) - Number(b.name.endsWith('(other)')));
  const own = new Set(group.files);
  const first = files.filter(({ path }) => own.has(path)).slice(0, FILES_NAMED);
  const folder = part.path === ROOT ? '' : `${code(`${part.path}/`)}, `;
  return sentences(
    `${link(nameOf(part), HERE, part.page)} (${folder}${sizeLabel(part)})`,
    said(part.description),
    features.length > 1 &&
      `Features: ${some(
        features.map((each) => nameOf(shortened(each, part))),
        FEATURES_NAMED,
      )}`,
    first.length > 0 && `Start at ${first.map(({ path }) => code(within(part.path, path))).join(', ')}`,
  );
}

/** A derived name repeats its component's, which the line has said already. */
function shortened(feature: Part, component: Part): Part {
  const rest = feature.name.startsWith(`${component.name} `) && feature.name.slice(component.name.length + 1);
  return rest && feature.name_source === 'derived' ? { ...feature, name: rest.replace('(other)', 'others') } : feature;
}

function within(folder: string, path: string): string {
  return folder === ROOT ? path : path.slice(folder.length + 1);
}

function declaredLines({ facts: { grouping, summaries }, files }: Survey): string[] {
  // An anchor in an example or a test declares no feature of the product.
  const product = new Set(files.map(({ path }) => path));
  const named = grouping.features.filter(
    (each) => each.source !== 'derived' && each.files.some((path) => product.has(path)),
  );
  const lines = rankGroups(named, files).map(({ group }) => {
    const part = groupPart(group, summaries);
    const where = group.anchors[0] ? place(group.anchors[0]) : some(group.files.map(code), FILES_NAMED);
    return sentences(`Feature ${nameOf(part)}${where ? `, at ${where}` : ''}`, said(part.description));
  });
  const more = lines.length - MOST.declared;
  return more > 0 ? [...lines.slice(0, MOST.declared), `And ${more} more, which \`codeatlas features\` lists.`] : lines;
}

/** Of the first function's callers and callees, those that rank highest themselves. */
function callDiagram({ logic, calls }: Survey): string[] {
  const { id } = logic[0]!;
  const scores = new Map(logic.map((each) => [each.id, each.score]));
  const first = (end: 'from' | 'to', most: number): typeof calls =>
    calls
      .filter((call) => call[end] !== id)
      .sort((a, b) => (scores.get(b[end]) ?? 0) - (scores.get(a[end]) ?? 0) || compareText(a[end], b[end]))
      .slice(0, most);
  const arrows = [...first('from', MOST.callers), ...first('to', MOST.callees)];
  const chart = flowchart(arrows, (each) => qualifiedNameOfId(each) ?? fileNameOf(each));
  return chart.length > 0
    ? ['', `${arrows.length} of the ${counted(calls.length, 'call')} to and from ${code(shortName(id))}:`, '', ...chart]
    : [];
}
