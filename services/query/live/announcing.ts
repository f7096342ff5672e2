import type { Change } from '../../../contracts/live-events.ts';
import type { Channel } from '../../../contracts/live.ts';
import type { RecordKind, Records } from '../../../contracts/records.ts';
import type { Store } from '../../../contracts/store.ts';

const first = (id: string): string => id.split(/[/:]/)[0]!;

/** The records that a screen shows, and how each one's id names its repository. */
const SHOWN: Partial<Record<RecordKind, [what: Change, ownerOf?: (id: string) => string]>> = {
  grouping: ['graph', first],
  summary_revision: ['graph', first],
  annotation_stamp: ['records', first],
  decisions: ['records', first],
  change_task: ['records', first],
  intent: ['records', (id) => JSON.parse(id)[0]],
  alignment_log: ['records', first],
  finding_register: ['records', first],
  finding_scan: ['records', first],
  model_review: ['records', first],
  test_runs: ['records', first],
  fusion: ['records'],
  idea_round: ['records'],
  goal: ['records'],
  plan_folder: ['records'],
  remote: ['jobs', first],
  model_work: ['jobs', (id) => id.slice(id.indexOf(':') + 1)],
  project: ['repositories'],
  person: ['access'],
  team: ['access'],
  token: ['access'],
  deny: ['access'],
};

/** The same store, which tells the viewers of what is stored in it. Ingest tells of new generations by itself. */
export function announcing(store: Store, channel: Channel): Store {
  const tell = (what: Change, owner?: string): void => void channel.publish('stored', { what, owner }).catch(() => {});

  const update: Records['update'] = async (kind, id, change) => {
    let before: unknown;
    const next = await store.records.update(kind, id, (current) => {
      before = current;
      return change(current);
    });
    const [what, ownerOf] = SHOWN[kind] ?? [];
    if (what && next !== before) tell(what, ownerOf?.(id));
    return next;
  };
  const replaceAll: Records['replaceAll'] = async (replacements) => {
    const isDone = await store.records.replaceAll(replacements);
    const changes = new Set(replacements.map(({ kind }) => SHOWN[kind as RecordKind]?.[0]));
    for (const what of changes) if (isDone && what) tell(what);
    return isDone;
  };
  const overrides: Partial<Store> = {
    records: { ...store.records, update, replaceAll },
    saveRepository: (repository) => store.saveRepository(repository).then(() => tell('repositories', repository.id)),
    removeRepository: (id) => store.removeRepository(id).then(() => tell('repositories')),
  };
  return Object.create(store, Object.getOwnPropertyDescriptors(overrides));
}
