import type { Records } from '../../../contracts/records.ts';
import type { GroupSummaryRecord } from '../../../contracts/summaries.ts';
import { batchesOf } from '../../../graph/collections.ts';
import type { Group } from '../../../graph/features/model.ts';
import { stampOf } from '../../../graph/summaries/summaries.ts';
import type { Run, Task } from '../jobs/task.ts';
import type { Profile } from '../models/profile.ts';
import type { Summarizer } from '../summarizer.ts';
import { Failures } from './failures.ts';
import { FILE_QUESTION, fileSummaryOf } from './file-prompt.ts';
import { type GroupPrompt, type GroupReply, type GroupScope, promptsFor } from './group-prompts.ts';
import { type FileWork, fileWorkOf, keeps, planOf } from './plan.ts';
import { replyId } from './replies.ts';

const FILES_IN_A_READ = 100;
/** Each announcement makes every reader load all summaries again. */
const ANNOUNCE_MILLISECONDS = 5000;
const KEPT_VERSIONS = 3;

/** Files with their symbols, and then each level of groups from the summaries of the level below. */
export const SUMMARIES: Task = {
  isEnabled: ({ provider }) => provider !== undefined,
  async run(summarizer, run) {
    const failures = await Failures.load(summarizer.store.derived(run.repository.id), summarizer.models.profile.name);
    const writer = new Writer(summarizer, run, failures);
    try {
      await writer.writeFiles();
      await writer.writeGroups();
    } finally {
      await writer.announce();
      await failures.save();
    }
    failures.throwIfAny();
  },
};

class Writer {
  private readonly records: Records;
  private readonly profile: Profile;
  private readonly isKept: ReturnType<typeof keeps>;
  private readonly progress = { done: 0, total: 0 };
  private announcedAt = 0;
  private hasNews: boolean;

  constructor(
    private readonly summarizer: Summarizer,
    private readonly run: Run,
    private readonly failures: Failures,
  ) {
    this.records = summarizer.store.records;
    this.profile = summarizer.models.profile;
    this.isKept = keeps(this.profile, run.job.options);
    // An attempt that died may not have announced its last summaries.
    this.hasNews = run.job.attempts > 1;
  }

  async writeFiles(): Promise<void> {
    const { summarizer, run, progress } = this;
    const { files, pending, levels } = await summarizer.read(run.repository, (context) => planOf(context, this.isKept));
    run.job.progress = Object.assign(progress, {
      done: files.length - pending.length,
      total: files.length + levels.flat().length,
    });
    for (const paths of batchesOf(pending, FILES_IN_A_READ)) {
      const works = await summarizer.read(run.repository, (context) => fileWorkOf(context, this.profile, paths));
      progress.done += paths.length - works.length;
      await this.each(works, (work) => this.writeFile(work));
    }
  }

  async writeGroups(): Promise<void> {
    const { grouping, levels, texts, imported, tree } = await this.summarizer.read(
      this.run.repository,
      async (context) => ({
        ...(await planOf(context, this.isKept)),
        tree: context.tree,
      }),
    );
    const scope = { profile: this.profile, grouping, tree, textOf: (id: string) => texts.get(id) };
    const written = new Map<string, GroupSummaryRecord>();
    try {
      for (const groups of levels) {
        await this.each(groups, async (group) => {
          const summary = imported.get(group.id) ?? (await this.summaryOf(group, scope, written));
          if (!summary) return;
          written.set(group.id, summary);
          texts.set(group.id, summary.text);
        });
      }
    } finally {
      await this.saveGroups(
        levels.flat().flatMap(({ id }) => written.get(id) ?? []),
        levels.flat().length,
      );
    }
  }

  async announce(): Promise<void> {
    if (!this.hasNews) return;
    this.hasNews = false;
    this.announcedAt = Date.now();
    const { identity } = this.run.repository;
    await this.records.update('summary_revision', identity, (head) => ({ revision: (head?.revision ?? 0) + 1 }));
  }

  private async writeFile(work: FileWork): Promise<void> {
    // Another checkout may have paid for it since the plan was made.
    const stored = await this.records.get('file_summary', work.id);
    if (stored && this.isKept(stored)) return;
    const accept = (reply: Parameters<typeof fileSummaryOf>[0]): ReturnType<typeof fileSummaryOf> =>
      fileSummaryOf(reply, work);
    const summary = await this.ask(work.id, work.path, { question: FILE_QUESTION, material: work.material, accept });
    if (!summary) return;
    await this.records.update('file_summary', work.id, () => ({ ...summary, ...this.signature() }));
    this.hasNews = true;
    if (Date.now() - this.announcedAt > ANNOUNCE_MILLISECONDS) await this.announce();
  }

  private async summaryOf(
    group: Group,
    scope: GroupScope,
    below: ReadonlyMap<string, GroupSummaryRecord>,
  ): Promise<GroupSummaryRecord | undefined> {
    const onlyChild = group.children.length === 1 ? below.get(group.children[0]!) : undefined;
    let summary: GroupReply & { model?: string } = { text: onlyChild?.text, model: onlyChild?.model };
    for (const prompt of promptsFor(group, scope)) {
      const stored = await this.replyTo(prompt, group);
      if (stored) summary = { ...summary, ...stored.reply, model: summary.model ?? stored.model };
    }
    const { text, model, name } = summary;
    if (!text || !model) return undefined;
    const origin = { id: group.id, model, paths: group.files, stamp: stampOf(scope.tree, group.files) };
    return { ...summary, ...origin, text, name: group.nameSource === 'derived' ? name : undefined };
  }

  private async replyTo(prompt: GroupPrompt, group: Group): Promise<{ reply: GroupReply; model: string } | undefined> {
    const id = replyId(this.run.repository, prompt);
    const stored = await this.records.get('group_reply', id);
    if (stored && this.isKept(stored)) return stored;
    const reply = await this.ask(id, group.id, prompt);
    return reply ? this.records.update('group_reply', id, () => ({ reply, ...this.signature() })) : stored;
  }

  private async saveGroups(fresh: GroupSummaryRecord[], groupCount: number): Promise<void> {
    if (fresh.length === 0) return;
    const versions = new Set(fresh.map(({ id, stamp }) => stamp + id));
    await this.records.update('group_summaries', this.run.repository.identity, (held) => {
      const earlier = (held?.groups ?? []).filter(({ id, stamp }) => !versions.has(stamp + id));
      return { groups: [...fresh, ...earlier].slice(0, KEPT_VERSIONS * groupCount) };
    });
    this.hasNews = true;
  }

  private async ask<Kept>(
    id: string,
    label: string,
    { question, material, accept }: Pick<GroupPrompt, 'question' | 'material'> & { accept(reply: never): Kept },
  ): Promise<Kept | undefined> {
    const { run, failures } = this;
    if (run.job.reason === 'indexed' && failures.isGivenUp(id)) return undefined;
    const prompt = { ...question, material, about: [run.repository] };
    return failures.survive(id, label, async () => accept((await this.summarizer.models.ask(prompt, run)) as never));
  }

  /** In order, a few at once. After a failure none starts, and those under way end, since they are paid for. */
  private async each<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
    const errors: unknown[] = [];
    let next = 0;
    const takeTurns = async (): Promise<void> => {
      while (next < items.length && errors.length === 0) {
        await work(items[next++]!).then(
          () => this.progress.done++,
          (error: unknown) => errors.push(error),
        );
      }
    };
    await Promise.all(Array.from({ length: this.summarizer.settings.modelConcurrency }, takeTurns));
    if (errors.length > 0) throw errors[0];
  }

  private signature(): { model: string; at: string } {
    return { model: this.profile.name, at: new Date().toISOString() };
  }
}
