import { CodeatlasError } from '../../../contracts/errors.ts';
import type { searchSymbols } from '../../../contracts/operations/organisation/search-symbols.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { oneLine, viewOf } from '../../../graph/answers/views.ts';
import { onceChecked, type Organisation, organisationOf } from '../../../graph/organisation/members.ts';
import { answerAcross } from '../../../graph/organisation/span.ts';
import { symbolsNamed } from '../../../graph/organisation/symbols.ts';
import { homeOf, NO_HOME } from './home.ts';
import { unreadNote } from './unread.ts';

const USUAL_LINE_BYTES = 60;
const MAX_SIGNATURE = 100;

export async function answerSymbolSearch(
  call: Call,
  input: InputOf<typeof searchSymbols>,
): Promise<FoundOf<typeof searchSymbols>> {
  const { name, kind, project, repo } = input;
  if (repo !== undefined && project !== undefined) {
    throw new CodeatlasError('invalid_input', 'Give a repo or a project, not both.');
  }
  const { home, isUnindexedFolder } = await homeOf(call);
  const all = await organisationOf(call, { project, own: home, asIndexed: repo !== undefined });
  const pager = new Pager(input);
  const { organisation, result: hits } = await onceChecked(
    call,
    repo === undefined ? all : only(all, home!.repository.id),
    ({ members }) =>
      symbolsNamed(
        call,
        members,
        name,
        ({ node, language }) =>
          (kind ?? node.type) === node.type && (input.language?.toLowerCase() ?? language) === language,
      ),
    (found) => pager.window(found, USUAL_LINE_BYTES).map(({ member }) => member.repository.name),
  );

  const totals = { exact: 0, spelling: 0, near: 0 };
  for (const { match } of hits) totals[match]++;
  const notes =
    totals.exact > 0
      ? []
      : [...(await unreadNote(call, organisation)), ...(isUnindexedFolder && project === undefined ? [NO_HOME] : [])];
  const shown = pager.window(hits, USUAL_LINE_BYTES).map(({ member, node, language, match }) => ({
    ...viewOf({ ...node, signature: node.signature && oneLine(node.signature, MAX_SIGNATURE) }),
    repository: member.repository.name,
    language,
    match,
  }));
  return answerAcross(call, organisation, hits.length, shown, (definitions) => ({
    body: { name: oneLine(name), totals, definitions, notes },
    cited: definitions.map(({ repository }) => repository),
  }));
}

function only({ members, notIndexed }: Organisation, id: string): Organisation {
  return {
    members: members.filter(({ repository }) => repository.id === id),
    notIndexed: notIndexed.filter((repository) => repository.id === id),
    outsiders: [],
    otherCheckouts: [],
  };
}
