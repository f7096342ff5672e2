import { hash } from 'node:crypto';
import type { Repository } from '../../../contracts/repository.ts';
import type { GroupPrompt, GroupReply } from './group-prompts.ts';

declare module '../../../contracts/records.ts' {
  interface RecordKinds {
    /** What was kept of a reply about a group, by `replyId`. `at` is ISO 8601. */
    group_reply: { reply: GroupReply; model: string; at: string };
  }
}

export function replyId({ identity }: Repository, { question, inputs }: GroupPrompt): string {
  return `${identity}/${question.purpose}/${hash('sha256', inputs)}`;
}
