import { CodeatlasError } from '../../../contracts/errors.ts';
import type { StatusNote } from '../../../contracts/findings.ts';
import type {
  exportFindings,
  listFindings,
  setFindingStatus,
} from '../../../contracts/operations/findings/findings.ts';
import type { getSentinelReport, runSentinel } from '../../../contracts/operations/findings/report.ts';
import type { Call, Located } from '../../../graph/answers/call.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { isWithin } from '../../../graph/tree.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import { isActive, isResolved } from './lifecycle.ts';
import { isAtLeast } from './policy.ts';
import { currentScan, type Scan, scan } from './scan.ts';
import { type GateInput, type Report, reportOf } from './views.ts';

type Entry = Report['entries'][number];
type Filters = Pick<InputOf<typeof listFindings>, 'status' | 'severity' | 'check' | 'path'>;

const BYTES_PER_FINDING = 100;

export async function answerScan(call: Call, input: InputOf<typeof runSentinel>): Promise<FoundOf<typeof runSentinel>> {
  const { credential, access } = call.session;
  if (input.probe && credential && (credential.scope !== 'admin' || access))
    throw new CodeatlasError(
      'forbidden',
      'probe is a paid call, so it needs the scope admin and a token that sees all code.',
    );
  const located = await call.locate(input.repo);
  return activeIn(call, located, await scan(call, located, input.probe), input);
}

export async function answerReport(
  call: Call,
  input: InputOf<typeof getSentinelReport>,
): Promise<FoundOf<typeof getSentinelReport>> {
  const located = await call.locate(input.repo);
  return activeIn(call, located, await currentScan(call, located), input);
}

export async function answerList(
  call: Call,
  input: InputOf<typeof listFindings>,
): Promise<FoundOf<typeof listFindings>> {
  const located = await call.locate(input.repo);
  const current = await currentScan(call, located);
  return call.read(located, async (context) => {
    const { summary, entries } = await reportOf(context, current);
    const views = (input.id ? [entryNamed(entries, input.id)] : filtered(context, entries, input)).map(
      ({ view }) => view,
    );
    const shown = context.pager.window(views, BYTES_PER_FINDING);
    return context.answer(views.length, shown, (findings) => ({ checks: summary.checks, findings }));
  });
}

export async function answerExport(
  call: Call,
  input: InputOf<typeof exportFindings>,
): Promise<FoundOf<typeof exportFindings>> {
  const located = await call.locate(input.repo);
  const current = await currentScan(call, located);
  const { EXPORTERS } = await import('./export.ts');
  return call.read(located, async (context) => {
    const { summary, entries } = await reportOf(context, current);
    // These two carry what was judged false, so that whoever reads them does not raise it again.
    const keepsFalse = !input.status && (input.format === 'baseline' || input.format === 'sarif');
    const chosen = filtered(context, entries, keepsFalse ? { ...input, status: 'all' } : input).filter(
      ({ view }) => !keepsFalse || view.status !== 'resolved',
    );
    const text = EXPORTERS[input.format](context.header, { summary, entries: chosen });
    return { repository: context.header, format: input.format, count: chosen.length, text };
  });
}

export async function answerStatus(
  call: Call,
  input: InputOf<typeof setFindingStatus>,
): Promise<FoundOf<typeof setFindingStatus>> {
  const { status, reason } = input;
  if (status === 'false_positive' && !reason)
    throw new CodeatlasError('invalid_input', 'false_positive needs a reason that says why the finding is wrong.');
  const located = await call.locate(input.repo);
  const current = await currentScan(call, located);
  const named = (from: Scan): Promise<Entry & Pick<Context, 'header'>> =>
    call.read(located, async (context) => ({
      ...entryNamed((await reportOf(context, from)).entries, input.id),
      header: context.header,
    }));
  const { sighting, view } = await named(current);
  if (isResolved(sighting))
    throw new CodeatlasError(
      'invalid_input',
      `${view.id} is resolved: a scan found it gone. It reopens by itself if it returns.`,
    );

  const { records } = call.store;
  const by = call.session.actor;
  // A local command has no token that would have been checked, and an agent can run one in its shell.
  if (by?.kind !== 'person')
    throw new CodeatlasError(
      'forbidden',
      'Only a person sets the status of a finding: on a terminal, or in the viewer.',
    );
  const note: StatusNote = { status, by, at: new Date().toISOString(), reason: reason && maskSecrets(reason, '') };
  const isClaim = status === 'fixed_pending_verification' || status === 'resolved';
  const changed = <Item extends { reference: string }>(items: Item[], change: Partial<Item>): Item[] =>
    items.map((item) => (item.reference === sighting.reference ? { ...item, ...change } : item));
  if (!isClaim) {
    await records.update('finding_register', located.repository.identity, (held) => ({
      ...held,
      entries: changed(held!.entries, { judgement: note }),
    }));
  }
  const record = await records.update('finding_scan', current.id, (held) => ({
    ...held!,
    sightings: changed(held!.sightings, { claim: isClaim ? note : undefined }),
  }));
  const after = await named({ ...current, record });
  return { repository: after.header, finding: after.view };
}

function activeIn(
  call: Call,
  located: Located,
  from: Scan,
  input: GateInput,
): Promise<FoundOf<typeof getSentinelReport>> {
  return call.read(located, async (context) => {
    const { summary, entries } = await reportOf(context, from, input);
    const views = filtered(context, entries, {}).map(({ view }) => view);
    return context.answer(views.length, context.pager.window(views, BYTES_PER_FINDING), (findings) => ({
      ...summary,
      findings,
    }));
  });
}

function filtered(
  context: Context,
  entries: Entry[],
  { status = 'active', severity = 'low', check, path }: Filters,
): Entry[] {
  const folders = path === undefined ? undefined : context.pathsFor(path);
  return entries.filter(
    ({ view }) =>
      (status === 'all' || (status === 'active' ? isActive(view.status) : view.status === status)) &&
      isAtLeast(view.severity, severity) &&
      (check === undefined || view.check === check) &&
      (!folders || folders.some((folder) => isWithin(view.path ?? '', folder))),
  );
}

/** `BUG-000012`, `bug-12` and `12` are one id. */
function entryNamed(entries: Entry[], id: string): Entry {
  const plain = (text: string): string => text.toLowerCase().replace(/^(?:bug-)?0*/, '');
  const entry = entries.find(({ view }) => [view.id, view.reference].map(plain).includes(plain(id)));
  if (entry) return entry;
  throw new CodeatlasError(
    'not_found',
    `This branch has no finding ${JSON.stringify(id)}. \`codeatlas sentinel findings --status all\` lists them.`,
  );
}
