import { exportPathOf, isMemberStep, packageOfExport } from '../../../../contracts/exports.ts';
import { pathOfId } from '../../../../contracts/graph.ts';
import type { Consumer, Subject } from '../../../../contracts/operations/organisation/find-consumers.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { declarationsOf } from '../../../../graph/organisation/declarations.ts';
import { demandFor } from '../../../../graph/organisation/demand.ts';
import { publishersIn } from '../../../../graph/organisation/exports.ts';
import { offers, type Publisher } from '../../../../graph/organisation/publishers.ts';
import { type Meaning, subjectOf } from './findings.ts';

/** A package or a module of one, such as `npm:vite`. It may have no publisher, or several. */
export function packageMeaning(call: Call, module: string, published: readonly Publisher[]): Meaning {
  const bare: Subject = { target: module, type: 'Package', name: module };
  const subjects = published.map(({ party, publication }) => ({
    ...bare,
    repository: party.header.name,
    path: publication.path,
  }));
  return {
    subject: subjects[0] ?? bare,
    async find(organisation) {
      const publishers = await publishersIn(call, organisation);
      const demand = await demandFor(call, publishers, [packageOfExport(module)]);
      const names = [...demand.byName.keys()].filter((name) => offers({ module }, name));
      const declared = groupBy(await declarationsOf(call, publishers, names), ({ name }) => name);
      const members = new Set(organisation.members.map(({ repository }) => repository.name));
      const consumers = names.flatMap((name) => {
        const sure = declared.get(name)?.filter(({ doubt }) => !doubt) ?? [];
        const used = sure[0] ? subjectOf(sure[0].member.repository.name, sure[0].node) : { ...bare, name };
        // A step into what the package gives may end anywhere, and an override may be none.
        const { steps } = exportPathOf(name);
        if (!declared.has(name) && (published.length > 0 ? steps.length > 1 : !steps.every(isMemberStep))) return [];
        const arrivals = demand.byName.get(name)!.filter(({ repository }) => members.has(repository));
        return arrivals.flatMap(({ repository, uses, through, doubt }) =>
          uses
            // The module on the way to one of its members is no use of its own.
            .filter(({ kind }) => used.type !== 'File' || kind !== 'reference')
            .map(({ from, line, kind, evidence }): Consumer => ({
              repository,
              from,
              path: pathOfId(from),
              line,
              kind,
              evidence: doubt ? 'heuristic' : evidence,
              reason: doubt,
              uses: used,
              through: through.length > 0 ? [...through] : undefined,
            })),
        );
      });
      const doubts = published.flatMap(({ party, publication: { doubt } }) =>
        doubt ? `${party.header.name} may not be what is imported: ${doubt}.` : [],
      );
      const rivals = published.length - doubts.length > 1 ? ['Which of these is installed cannot be told.'] : [];
      return { subjects: subjects.length > 0 ? subjects : [bare], consumers, notes: [...rivals, ...doubts], gaps: [] };
    },
  };
}
