import type { ModelJobOptions } from '../../../contracts/model-jobs.ts';
import type { Estimate } from '../../../contracts/operations/summarizer/summarize.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { batchesOf } from '../../../graph/collections.ts';
import { type Profile, spendingOf } from '../models/profile.ts';
import { messagesOf, type Question, tokensOf } from '../models/prompt.ts';
import { FILE_QUESTION } from './file-prompt.ts';
import { promptsFor } from './group-prompts.ts';
import { fileWorkOf, keeps, planOf } from './plan.ts';
import { replyId } from './replies.ts';

/** Guesses at the length of replies, in tokens. */
const REPLY_TOKENS = { file: 70, symbol: 40, group: 250 };
/** Stands for a summary that is not written yet. No stored reply was made from it. */
const UNWRITTEN = '?'.repeat(220);

/** Builds the prompts that a job would send, and sends none. */
export async function estimateOf(context: Context, profile: Profile, options: ModelJobOptions): Promise<Estimate> {
  const isKept = keeps(profile, options);
  const { grouping, levels, files, pending, texts, imported } = await planOf(context, isKept);
  const usage = { input: 0, output: 0 };
  const counts = { files: 0, groups: 0, calls: 0 };
  const count = (question: Question<unknown>, material: string, output: number): void => {
    counts.calls++;
    usage.input += tokensOf(messagesOf(question, material));
    usage.output += output;
  };

  for (const paths of batchesOf(pending, 200)) {
    for (const { path, material, symbols } of await fileWorkOf(context, profile, paths)) {
      count(FILE_QUESTION, material, REPLY_TOKENS.file + symbols.length * REPLY_TOKENS.symbol);
      texts.set(path, UNWRITTEN);
      counts.files++;
    }
  }
  const scope = { profile, grouping, tree: context.tree, textOf: (id: string) => texts.get(id) };
  for (const group of levels.flat()) {
    if (imported.has(group.id)) {
      texts.set(group.id, imported.get(group.id)!.text);
      continue;
    }
    const before = counts.calls;
    let text = group.children.length === 1 ? texts.get(group.children[0]!) : undefined;
    for (const prompt of promptsFor(group, scope)) {
      const stored = await context.call.store.records.get('group_reply', replyId(context.repository, prompt));
      const known = stored && isKept(stored) ? stored.reply : undefined;
      if (!known) count(prompt.question, prompt.material, REPLY_TOKENS.group);
      text ??= known ? known.text : UNWRITTEN;
    }
    if (text) texts.set(group.id, text);
    if (counts.calls > before) counts.groups++;
  }
  return {
    model: profile.name,
    ...counts,
    summarized_files: files.length - pending.length,
    input_tokens: usage.input,
    output_tokens: usage.output,
    cost: profile.price && spendingOf(profile, usage).cost,
  };
}
