import { CodeatlasError } from '../../../contracts/errors.ts';
import type { FrameView, IncidentAnswer, routeIncident } from '../../../contracts/operations/history/route-incident.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { clipped, oneLine, viewOf } from '../../../graph/answers/views.ts';
import { authorsOf } from '../../../graph/history/authors.ts';
import { historyOf } from '../../../graph/history/history.ts';
import { pastOf } from '../../../graph/history/past.ts';
import { commitView } from '../../../graph/history/views.ts';
import { type Candidate, type Choice, choose } from '../../../graph/incidents/choose.ts';
import { fitsOf, namesIn, type PlacedFrame } from '../../../graph/incidents/fits.ts';
import { checked, inEach, type Organisation, organisationOf } from '../../../graph/organisation/members.ts';
import { answerAcross } from '../../../graph/organisation/span.ts';
import { ownersOf } from '../../../graph/ownership/owners.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import type { Failure, TraceReader } from '../../../languages/traces/model.ts';
import { loadTraceReaders, readTrace } from '../../../languages/traces/read.ts';

const MAX_FRAMES = 500;
/** Candidates, authors and commits each get an entry for so many bytes of the budget. */
const BYTES_PER_ENTRY = 1200;
const SHOWN_PATH = 300;

type Input = InputOf<typeof routeIncident>;
type Step = PlacedFrame & { failure: number };
type Story = Pick<IncidentAnswer, 'authors' | 'commits' | 'later_commits' | 'gaps'>;

export async function answerIncident(call: Call, input: Input): Promise<IncidentAnswer> {
  const readers = await loadTraceReaders();
  const trace = readTrace(input.trace, readers);
  if (!trace) {
    const languages = readers.map(({ name }) => name).join(' or ');
    const cause = input.trace.includes('\0') ? '; it looks like UTF-16, so save it as UTF-8' : '';
    throw new CodeatlasError('invalid_input', `trace: it holds no stack frame of ${languages}${cause}`);
  }
  const { reader, failures } = trace;
  const steps = stepsOf(reader, failures);
  const organisation = await scopeOf(call, input);
  const choices = choose(steps, await candidatesOf(call, organisation, reader, steps));
  const views = steps.map((step, place) => frameView(step, choices[place]!));

  const trusted = choices.findIndex(({ isTrusted }) => isTrusted);
  const blamed = trusted < 0 ? choices.findIndex(({ candidates }) => candidates.length > 0) : trusted;
  const all = choices[blamed]?.candidates ?? [];
  const verdict = blamed < 0 ? 'no_match' : trusted < 0 ? 'uncertain' : all.length > 1 ? 'ambiguous' : 'routed';
  const pager = new Pager(input);
  const few = Math.ceil(pager.budget / BYTES_PER_ENTRY);
  const candidates = await Promise.all(
    all.slice(0, few).map((each) => call.read(each.member, (context) => candidateView(context, each))),
  );
  const story: Story =
    verdict === 'routed'
      ? await call.read(all[0]!.member, (context) => storyOf(context, all[0]!, few))
      : { authors: [], commits: [], later_commits: [], gaps: [] };
  const messageAt = (failure: number): string => oneLine(maskSecrets(failures[failure]!.message, ''));

  return answerAcross(call, organisation, views.length, pager.window(views), (frames) => ({
    cited: [...candidates, ...frames.flatMap(({ location }) => location ?? [])].map(({ repo }) => repo),
    body: {
      verdict,
      language: reader.name,
      failures: failures.map(({ role }, place) => ({
        role,
        message: frames.some(({ failure }) => failure === place) ? messageAt(place) : undefined,
      })),
      blamed: views[blamed] && {
        ...views[blamed],
        message: messageAt(steps[blamed]!.failure),
        why: whyBlamed(failures, steps, blamed),
      },
      candidates,
      ...story,
      frames,
    } as const,
  }));
}

/** Recursion repeats frames, which must not vouch for themselves. */
export function stepsOf(reader: TraceReader, failures: readonly Failure[]): Step[] {
  const steps = failures.flatMap(({ frames }, failure) =>
    [...new Map(frames.map((frame) => [`${frame.file}:${frame.line}`, frame])).values()]
      .map((frame) => ({
        ...frame,
        failure,
        place: reader.placeOf(frame.file.replaceAll('\\', '/')),
        // Stored source is masked, so a quoted line is found only if it is masked alike.
        source: frame.source && maskSecrets(frame.source, frame.file),
      }))
      .filter(({ place }) => place.kind !== 'runtime'),
  );
  if (steps.length <= MAX_FRAMES) return steps;
  throw new CodeatlasError(
    'limit_exceeded',
    `trace: it has more than ${MAX_FRAMES} frames; give one incident at a time`,
  );
}

async function scopeOf(call: Call, { repo, project }: Input): Promise<Organisation> {
  if (repo === undefined) {
    const organisation = await organisationOf(call, { project });
    // With nothing indexed yet, the caller's own folder is meant, as in any other question.
    const meansFolder = organisation.members.length === 0 && project === undefined && call.session.folder !== undefined;
    if (!meansFolder) return organisation;
  }
  const own = await call.locate(repo);
  const all = await organisationOf(call, { project, own, asIndexed: true });
  const isOwn = ({ id }: Repository): boolean => id === own.repository.id;
  return {
    ...all,
    members: all.members.filter(({ repository }) => isOwn(repository)),
    notIndexed: all.notIndexed.filter(isOwn),
    otherCheckouts: [],
  };
}

async function candidatesOf(
  call: Call,
  organisation: Organisation,
  reader: TraceReader,
  steps: readonly Step[],
): Promise<Candidate[][]> {
  const holders = new Set(await call.store.repositoriesWith({ names: namesIn(reader, steps) }));
  organisation.members = await checked(call, organisation.members, ({ repository }) => holders.has(repository.id));
  const members = organisation.members.filter(({ repository }) => holders.has(repository.id));
  const found = await inEach(call, members, (context) => fitsOf(context, reader, steps));
  return steps.map((_, place) =>
    found.flatMap(({ member, result }) => result[place]!.map((fit) => ({ ...fit, member }))),
  );
}

function frameView({ failure, file, line, function: name, place }: Step, { candidates, isTrusted }: Choice): FrameView {
  const location = isTrusted && candidates.length === 1 ? locationOf(candidates[0]!) : undefined;
  return {
    failure,
    file: clipped(file, SHOWN_PATH),
    line,
    function: name && oneLine(name),
    kind: place.kind,
    fits: candidates.length,
    location,
  };
}

function locationOf({ member, node, line }: Candidate): NonNullable<FrameView['location']> {
  return { repo: member.repository.name, node: viewOf(node), line };
}

async function candidateView(context: Context, candidate: Candidate): Promise<IncidentAnswer['candidates'][number]> {
  const { path } = candidate.node;
  const { byPath, whyNone } = await ownersOf(context, [path]);
  return {
    ...locationOf(candidate),
    reasons: candidate.reasons,
    owners: [],
    rules: [],
    ...byPath.get(path),
    owners_note: whyNone,
  };
}

async function storyOf(context: Context, { node }: Candidate, few: number): Promise<Story> {
  const history = await historyOf(context);
  const { commits, changes, gaps } = await pastOf(context, history, node);
  const later =
    history.files.get(node.path)?.commits.filter(({ place }) => place < (commits[0]?.place ?? Infinity)) ?? [];
  return {
    authors: authorsOf(changes).slice(0, few),
    commits: commits.slice(0, few).map(commitView),
    later_commits: later.slice(0, Math.ceil(few / 2)).map(commitView),
    gaps,
  };
}

function whyBlamed(failures: readonly Failure[], steps: readonly Step[], blamed: number): string {
  const { failure } = steps[blamed]!;
  const subject = {
    cause: failure === 0 ? 'the root cause' : 'a cause',
    member: "the group's first exception that has one",
    handled: 'an exception that was being handled',
    raised: failures.length === 1 ? 'the trace' : 'the exception that was raised',
  }[failures[failure]!.role];
  const passed = steps.slice(0, blamed);
  const inPackages = passed.filter(({ place }) => place.kind === 'dependency').length;
  const unknown = passed.find(({ place }) => place.kind === 'own');
  return [
    `it is the innermost indexed frame of ${subject}.`,
    inPackages > 0 && `Frames in outside packages before it: ${inPackages}.`,
    unknown &&
      `The fault may lie deeper: ${clipped(unknown.file, SHOWN_PATH)}:${unknown.line} fits no indexed file for sure.`,
  ]
    .filter(Boolean)
    .join(' ');
}
