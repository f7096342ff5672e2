import { randomUUID } from 'node:crypto';
import { AUDIT_HEAD, type AuditEntry, auditSlotOf } from '../../../contracts/audit.ts';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import type { Log } from '../../../contracts/log.ts';
import type { Store } from '../../../contracts/store.ts';
import { OPEN_TRAILS } from '../../../graph/access/trail.ts';
import { distinct } from '../../../graph/collections.ts';

const FLUSH_MILLISECONDS = 2000;
const PAGE_CHARACTERS = 32_000;
/** A quiet process must not go on writing to a page that readers take for old. */
const PAGE_MILLISECONDS = 3_600_000;
/** While the store is down. */
const MOST_WAITING = 100_000;
const MINUTE = 'yyyy-mm-ddThh:mm'.length;

type Subject = Pick<AuditEntry, 'name' | 'kind' | 'credential' | 'operation'>;

interface Ended extends Subject, Pick<AuditEntry, 'at' | 'outcome'> {
  trail: string;
  /** The repositories that the answer names. Ingest leaves no trail, and one that it removed has no id any more. */
  named: string[];
}

interface Page {
  number: number;
  startedAt: number;
  characters: number;
  entries: Map<string, AuditEntry>;
}

/** Keeps calls in memory, and writes them in batches, so that a call waits for no write. */
export class AuditLog {
  private waiting: Ended[] = [];
  private dropped = 0;
  private page?: Page;
  private readonly unwritten = new Set<Page>();
  private flushing = Promise.resolve();
  private readonly timer = setInterval(() => void this.flush(), FLUSH_MILLISECONDS).unref();

  constructor(
    private readonly store: Store,
    private readonly log?: Log,
  ) {}

  /** `work` gets the trail for its session. */
  async record(subject: Subject, work: (trail: string) => Promise<unknown>): Promise<unknown> {
    const ended: Ended = { ...subject, at: new Date().toISOString(), outcome: 'ok', trail: randomUUID(), named: [] };
    OPEN_TRAILS.set(ended.trail, new Set());
    try {
      const output = await work(ended.trail);
      ended.named = repositoriesNamedIn(subject.operation, output);
      return output;
    } catch (error) {
      ended.outcome = errorBodyOf(error).error.code;
      throw error;
    } finally {
      // The trail stays open until it is written, since what another process read may be told after its answer.
      if (this.waiting.length < MOST_WAITING) this.waiting.push(ended);
      else if (OPEN_TRAILS.delete(ended.trail)) this.dropped++;
    }
  }

  /** It never fails: what could not be written waits for the next time. */
  flush(): Promise<void> {
    return (this.flushing = this.flushing
      .then(() => this.write())
      .catch((error: unknown) => {
        const { waiting, dropped } = this;
        this.log?.warn({ error, waiting: waiting.length, dropped }, 'The audit log could not be written.');
      }));
  }

  close(): Promise<void> {
    clearInterval(this.timer);
    return this.flush();
  }

  private async write(): Promise<void> {
    const batch = [...this.waiting];
    const repositories = batch.length > 0 ? await this.store.repositories() : [];
    const names = new Map(repositories.map(({ id, name }) => [id, name]));
    let added = 0;
    try {
      for (const { trail, named, ...call } of batch) {
        const read = [...OPEN_TRAILS.get(trail)!].map((id) => names.get(id) ?? id);
        await this.add({ ...call, repositories: distinct([...read, ...named]).sort(), calls: 1 });
        OPEN_TRAILS.delete(trail);
        added++;
      }
    } finally {
      this.waiting = this.waiting.slice(added);
    }
    for (const page of this.unwritten) {
      const { number, entries } = page;
      await this.store.records.update('audit_page', auditSlotOf(number), (current) =>
        current && current.number > number ? current : { number, entries: [...entries.values()] },
      );
      this.unwritten.delete(page);
    }
  }

  private async add(entry: AuditEntry): Promise<void> {
    const key = JSON.stringify({ ...entry, at: entry.at.slice(0, MINUTE) });
    let { page } = this;
    const alike = page?.entries.get(key);
    if (!page || (!alike && (page.characters > PAGE_CHARACTERS || Date.now() - page.startedAt > PAGE_MILLISECONDS))) {
      const { number } = await this.store.records.update('audit_head', AUDIT_HEAD, (head) => ({
        number: (head?.number ?? 0) + 1,
      }));
      this.page = page = { number, startedAt: Date.now(), characters: 0, entries: new Map() };
    }
    this.unwritten.add(page);
    if (alike) return void alike.calls++;
    page.entries.set(key, entry);
    page.characters += key.length;
  }
}

function repositoriesNamedIn(operation: string, output: unknown): string[] {
  const { repository, job, added, names } = output as {
    repository?: { name?: string };
    job?: { repo?: string };
    added?: { name: string }[];
    names?: string[];
  };
  if (operation === 'add_repos') return added!.map(({ name }) => name);
  if (operation === 'pause_repo' || operation === 'resume_repo') return names!;
  return [repository?.name ?? job?.repo ?? []].flat();
}
