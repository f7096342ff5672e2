import { CodeatlasError } from '../../../contracts/errors.ts';
import { type GraphNode, SYMBOL_TYPES } from '../../../contracts/graph.ts';
import type { MigrationAnswer, pushMigration } from '../../../contracts/operations/migrations/migrate-consumers.ts';
import type { ConsumersMiss, Subject } from '../../../contracts/operations/organisation/find-consumers.ts';
import { splitOrganisationId } from '../../../contracts/operations/organisation/span.ts';
import { unknownRepository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { type Member, onceChecked, type Organisation, organisationOf } from '../../../graph/organisation/members.ts';
import { answerAcross } from '../../../graph/organisation/span.ts';
import { meaningsOf } from '../organisation/consumers/meanings.ts';
import { homeOf } from '../organisation/home.ts';
import { type Consumer, consumersOf, type Renamed } from './consumers.ts';

type Input = Omit<InputOf<typeof pushMigration>, 'branch'>;

export interface Rename extends Renamed {
  organisation: Organisation;
  head: Pick<MigrationAnswer, 'subject' | 'old_name' | 'new_name' | 'has_landed' | 'notes'>;
  /** By name. */
  consumers: Consumer[];
}

const LAST_NAME = /[\p{ID_Continue}$]+(?=(?:~\d+)?(?:\(\))?$)/u;

/** Finds the symbol under its old name or, once the provider has landed the rename, under its new one. */
export async function renameOf(call: Call, input: Input): Promise<Rename | ConsumersMiss> {
  const { target, new_name: newName, project, repo } = input;
  const oldName = LAST_NAME.exec(target)?.[0];
  if (!oldName) throw new CodeatlasError('invalid_input', 'The target must end in the old name of a symbol.');
  if (oldName === newName)
    throw new CodeatlasError('invalid_input', `The target must have the old name, and ${newName} is the new one.`);
  const { home: own } = await homeOf(call);
  const organisation = await organisationOf(call, { project, own });
  const everyone = [...organisation.members, ...organisation.outsiders];
  const home = everyone.find(({ repository }) => repository.id === own?.repository.id);
  // It is the reading that says why there is no graph.
  if (own && repo !== undefined && !home) await call.read(own, async () => {});
  const known = organisation.members.map(({ repository }) => repository);
  const stranger = input.consumers?.find((name) => !known.some((each) => each.name === name));
  if (stranger !== undefined) throw unknownRepository(known, stranger);

  const symbols = async (text: string, name: string): Promise<{ subjects: Subject[]; near: Subject[] }> => {
    const { meanings, near } = await meaningsOf({ call, organisation, text, home, isNamed: repo !== undefined });
    const isMeant = (each: Subject): boolean =>
      (SYMBOL_TYPES as readonly string[]).includes(each.type) && LAST_NAME.exec(each.name)?.[0] === name;
    const subjects = meanings.map(({ subject }) => subject).filter(isMeant);
    // In Java and C#, a class's constructors go by its name.
    const constructors = new Set(subjects.flatMap((each) => (each.type === 'Class' ? `${each.target}.${name}` : [])));
    return { subjects: subjects.filter((each) => !constructors.has(each.target)), near };
  };
  const before = await symbols(target, oldName);
  const after = await symbols(
    target.replace(LAST_NAME, () => newName),
    newName,
  );

  // The old name may live on in a namesake, so the reading that has uses to show for it wins.
  const readings: Rename[] = [];
  for (const [subjects, hasLanded] of [[before.subjects, false] as const, [after.subjects, true] as const]) {
    if (subjects.length !== 1) continue;
    const provider = everyone.find(({ repository }) => repository.name === subjects[0]!.repository)!;
    const reading = await read(call, input, organisation, provider, subjects[0]!, { oldName, newName, hasLanded });
    if (reading.consumers.some(({ names }) => names.size > 0)) return withCollision(reading, after.subjects);
    readings.push(reading);
  }
  const candidates = before.subjects.length > 0 ? before.subjects : after.subjects;
  if (candidates.length === 1 && (after.subjects.length <= 1 || before.subjects.length === 1))
    return withCollision(readings[0]!, after.subjects);

  const listed = candidates.length > 0 ? candidates : before.near;
  const miss =
    candidates.length > 0
      ? { reason: 'ambiguous' as const, advice: `End the id in ${oldName}, also where it is ${newName} by now.` }
      : { reason: 'unknown' as const, advice: `No symbol has that name, nor the name ${newName} in its place.` };
  return answerAcross(call, organisation, listed.length, new Pager(call.input).window(listed), (shown) => ({
    body: { miss: { target: oneLine(target), ...miss, candidates: shown } },
    cited: shown.flatMap(({ repository }) => repository ?? []),
  }));
}

async function read(
  call: Call,
  input: Input,
  first: Organisation,
  provider: Member,
  subject: Subject,
  names: Pick<Renamed, 'oldName' | 'newName' | 'hasLanded'>,
): Promise<Rename> {
  const { family, owner } = await call.read(provider, async ({ graph }) => {
    const found: GraphNode[] = await graph.nodesById([splitOrganisationId(subject.target)!.id]);
    // A method's overrides cannot keep another name than it has.
    for (let level = found.map(({ id }) => id); level.length > 0;) {
      const heirs = await graph.nodesById((await graph.edgesTo(level, ['OVERRIDES'])).map(({ from }) => from));
      const fresh = heirs.filter(({ id }) => !found.some((each) => each.id === id));
      found.push(...fresh);
      level = fresh.map(({ id }) => id);
    }
    const [parent] = await graph.nodesById(found.slice(0, 1).map((each) => each.parent!));
    return { family: found, owner: parent };
  });
  const [node] = family;
  if (!node) throw new CodeatlasError('unavailable', `${subject.repository} changed during the call. Try again.`);
  if (node.role === 'constructor')
    throw new CodeatlasError('invalid_input', 'A constructor has no name of its own. Name its class.');
  const isMember = node.type === 'Method' || node.type === 'Property' || node.parent !== node.path;
  const isOfInterface = owner?.type === 'Interface';
  const renamed = { ...names, provider, node, isMember, isOfInterface, family: new Set(family.map(({ id }) => id)) };
  const { organisation, result } = await onceChecked(
    call,
    first,
    (current) => consumersOf(call, current, renamed),
    ({ consumers }) => consumers.map(({ member }) => member.repository.name),
  );
  if (isOfInterface && names.oldName === 'value' && node.path.endsWith('.java'))
    result.notes.push('An annotation can give its value without naming it. Such uses are neither patched nor listed.');
  const { oldName: old_name, newName: new_name, hasLanded: has_landed } = names;
  return {
    ...renamed,
    organisation,
    head: { subject, old_name, new_name, has_landed, notes: result.notes },
    consumers: result.consumers.filter(({ member }) => input.consumers?.includes(member.repository.name) ?? true),
  };
}

function withCollision(rename: Rename, namesakes: readonly Subject[]): Rename {
  const { subject, new_name, has_landed, notes } = rename.head;
  const taken = has_landed ? undefined : namesakes.find(({ repository }) => repository === subject.repository);
  if (taken)
    notes.push(`${taken.target} is called ${new_name} already. The patches are right only if it is the successor.`);
  return rename;
}
