import { shortName } from '../../../../contracts/operations/answer.ts';
import type { Evidence, Logic, RankedFile, Risk } from '../../../../contracts/operations/pages/result.ts';
import { linesLabel } from '../../../../contracts/operations/structure/shapes.ts';
import { totalOf } from '../../../../graph/analysis/file-graph.ts';
import { groupBy } from '../../../../graph/collections.ts';
import type { Group } from '../../../../graph/features/model.ts';
import { CATCH_ALL } from '../../../../graph/features/names.ts';
import type { Relation } from '../../../../graph/features/relations.ts';
import { code, link, place, plain, said, sentences } from './markdown.ts';
import { flowchart } from './mermaid.ts';

const RISK_TITLES: Record<Risk['kind'], string> = {
  hot_spot: 'Hot spot',
  import_cycle: 'Import cycle',
  complex_function: 'Complex function',
  hidden_coupling: 'Hidden coupling',
  no_direct_test: 'No direct test',
  one_author: 'One author',
  duplicate: 'Duplicate',
};
const MOST_EVIDENCE = 6;
const GROUPS_IN_A_DIAGRAM = 10;
const GROUPS_WITHOUT_HELPERS = 4;
const ARROWS_FROM_A_GROUP = 2;

export function fileLine({ path, lines, reasons, description, page }: RankedFile, from: string): string {
  const facts = [linesLabel(lines), ...reasons.map(plain)].join(', ');
  return `${link(code(path), from, page)} (${facts})${description ? `: ${said(description)}` : ''}`;
}

export function logicLine(logic: Logic): string {
  return sentences(`${code(shortName(logic.id))} at ${place(logic)}: ${evidenceIn(logic)}`, said(logic.description));
}

export function riskLine(risk: Risk): string {
  const subject = risk.id === risk.path ? '' : ` ${code(shortName(risk.id))}`;
  return sentences(`**${RISK_TITLES[risk.kind]}**${subject} at ${place(risk)}: ${evidenceIn(risk)}`);
}

export function numbered(lines: readonly string[]): string[] {
  return lines.map((line, at) => `${at + 1}. ${line}`);
}

export function bulleted(lines: readonly string[]): string[] {
  return lines.map((line) => `- ${line}`);
}

/** The first groups, each with its strongest dependencies among them. `relations` has the strongest first. */
export function groupDiagram(groups: readonly Group[], relations: readonly Relation[]): string[] {
  // Everything uses types and helpers, so arrows to them would hide the design.
  const telling = groups.filter(({ name }) => !CATCH_ALL.test(name.toLowerCase()));
  const drawn = telling.length >= GROUPS_WITHOUT_HELPERS ? telling : groups;
  const shown = new Map(drawn.slice(0, GROUPS_IN_A_DIAGRAM).map((group) => [group.id, group]));
  const leaving = groupBy(
    relations.filter(({ from, to }) => shown.has(from) && shown.has(to)),
    ({ from }) => from,
  );
  const arrows = [...shown.keys()]
    .flatMap((id) => leaving.get(id)?.slice(0, ARROWS_FROM_A_GROUP) ?? [])
    .map((relation) => ({ ...relation, count: totalOf(relation) }));
  const chart = flowchart(arrows, (id) => {
    const { name, nameSource } = shown.get(id)!;
    return nameSource === 'model' ? `(by a model) ${name}` : name;
  });
  const legend = `The main ones, each with the ${ARROWS_FROM_A_GROUP} among them that it uses most. Numbers count imports, calls and references.`;
  return chart.length > 0 ? [...chart, '', legend, ''] : [];
}

function evidenceIn(subject: { path: string; line: number; evidence: readonly Evidence[] }): string {
  const shown = subject.evidence
    .slice(0, MOST_EVIDENCE)
    .map(({ text, path, line }) =>
      path === subject.path && line === subject.line ? plain(text) : `${plain(text)} (see ${place({ path, line })})`,
    );
  const more = subject.evidence.length - shown.length;
  return shown.join('; ') + (more > 0 ? `; ${more} more` : '');
}
