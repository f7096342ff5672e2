import { type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { ContextResult, RankedFile } from '../../../../contracts/operations/pages/result.ts';
import { countsLabel, linesLabel, sizeLabel } from '../../../../contracts/operations/structure/shapes.ts';
import { type FileLink, totalOf } from '../../../../graph/analysis/file-graph.ts';
import { groupBy } from '../../../../graph/collections.ts';
import type { Group } from '../../../../graph/features/model.ts';
import { groupPart, nodePart } from '../../../../graph/features/views.ts';
import { filesAtRisk } from '../ranking/risks.ts';
import { rankGroups, type Survey } from '../survey.ts';
import { bulleted, fileLine, groupDiagram, logicLine, numbered, riskLine } from './lines.ts';
import { code, link, nameOf, place, plain, said, section, sentences, some } from './markdown.ts';
import { declarationsIn, signatureOf } from './signatures.ts';

const MOST = { features: 60, files: 8, ties: 10, logic: 8, risks: 8, symbols: 150, names: 5 };

/** Makes the pages on single parts and modules, from look-ups that they share. */
export class Details {
  private readonly leaving: ReadonlyMap<string, FileLink[]>;
  private readonly arriving: ReadonlyMap<string, FileLink[]>;

  constructor(private readonly survey: Survey) {
    const strongestFirst = survey.facts.graph.links.toSorted((a, b) => totalOf(b) - totalOf(a));
    this.leaving = groupBy(strongestFirst, ({ from }) => from);
    this.arriving = groupBy(strongestFirst, ({ to }) => to);
  }

  partBody(part: ContextResult['parts'][number]): string[] {
    const { facts, files, featureRelations } = this.survey;
    const here = part.page!;
    const group = facts.grouping.group(part.id)!;
    const own = new Set(group.files);
    const ownFiles = files.filter(({ path }) => own.has(path));
    const features = rankGroups(facts.grouping.below(group, 'feature'), ownFiles).map((each) => each.group);
    return [
      '',
      sentences(`In ${code(`${part.path}/`)}: ${sizeLabel(part)}`, said(part.description)),
      ...section('Files to read first', numbered(ownFiles.slice(0, MOST.files).map((file) => fileLine(file, here)))),
      ...section('Features', [
        ...groupDiagram(features, featureRelations),
        ...capped(features, MOST.features, (feature) => this.featureLine(feature, ownFiles, here)),
      ]),
      ...section('Uses', this.relationLines(part.id, 'from', 'to', here)),
      ...section('Used by', this.relationLines(part.id, 'to', 'from', here)),
      ...this.findings((path) => own.has(path)),
    ];
  }

  moduleBody({ path, lines, reasons, description, page }: RankedFile): string[] {
    const { facts, nodes, pages } = this.survey;
    const here = page!;
    const groups = (['component', 'feature'] as const)
      .flatMap((level) => facts.grouping.above(path, level))
      .filter(
        (group, at, all) =>
          pages.has(group.id) || all.every((other, place) => place === at || other.name !== group.name),
      )
      .map((group) => link(nameOf(groupPart(group, facts.summaries)), here, pages.get(group.id)));
    const tie = ({ names, example }: FileLink, other: string): string =>
      `${link(code(other), here, pages.get(other))}${names.length > 0 ? `: ${some(names.map(code), MOST.names)}` : ''}` +
      ` (see ${place({ path: pathOfId(example.from), line: example.lines[0]! })})`;
    const symbols = declarationsIn(nodes.get(path) ?? []).filter(({ type }) => type !== 'Property');
    return [
      '',
      sentences(
        `It has ${[linesLabel(lines), ...reasons.map(plain)].join('; ')}`,
        groups.length > 0 && `Part of ${groups.join(', ')}`,
        said(description),
      ),
      ...this.findings((each) => each === path),
      ...section(
        'Uses',
        capped(this.leaving.get(path) ?? [], MOST.ties, (each) => tie(each, each.to)),
      ),
      ...section(
        'Used by',
        capped(this.arriving.get(path) ?? [], MOST.ties, (each) => tie(each, each.from)),
      ),
      ...section(
        'Defines',
        capped(symbols, MOST.symbols, (node) => this.symbolLine(node)),
      ),
    ];
  }

  private featureLine(feature: Group, files: readonly RankedFile[], here: string): string {
    const part = groupPart(feature, this.survey.facts.summaries);
    const paths = files
      .filter(({ path }) => feature.files.includes(path))
      .map(({ path, page }) => link(code(path), here, page));
    const ways = feature.entryPoints.slice(0, 3).map(({ id }) => code(shortName(id)));
    return sentences(
      `Feature ${nameOf(part)} (${sizeLabel(part)})`,
      said(part.description),
      paths.length > 0 && `Files: ${some(paths, MOST.names)}`,
      ways.length > 0 && `Entered at ${ways.join(', ')}`,
    );
  }

  private relationLines(id: string, own: 'from' | 'to', other: 'from' | 'to', here: string): string[] {
    const { facts, relations, pages } = this.survey;
    return capped(
      relations.filter((relation) => relation[own] === id),
      MOST.ties,
      ({ example, ...relation }) => {
        const name = nameOf(groupPart(facts.grouping.group(relation[other])!, facts.summaries));
        const proof = example ? ` (see ${place({ path: pathOfId(example.from), line: example.lines[0]! })})` : '';
        return `Part ${link(name, here, pages.get(relation[other]))}: ${countsLabel(relation)}${proof}`;
      },
    );
  }

  private findings(holds: (path: string) => boolean): string[] {
    const logic = this.survey.logic.filter(({ path }) => holds(path));
    const risks = this.survey.risks.filter((risk) => filesAtRisk(risk).some(holds));
    return [
      ...section('Business logic', numbered(logic.slice(0, MOST.logic).map(logicLine))),
      ...section('Risks', capped(risks, MOST.risks, riskLine)),
    ];
  }

  private symbolLine(node: GraphNode): string {
    const { description } = nodePart(node, this.survey.facts.summaries);
    const owner = node.parent === node.path ? '' : ` in ${code(shortName(node.parent!))}`;
    return `Line ${node.start}${owner}: ${code(signatureOf(node))}${description ? ` ${said(description)}` : ''}`;
  }
}

function capped<Item>(items: readonly Item[], most: number, lineOf: (item: Item) => string): string[] {
  const more = items.length > most ? [`And ${counted(items.length - most, 'other')}.`] : [];
  return bulleted([...items.slice(0, most).map(lineOf), ...more]);
}
