import * as z from 'zod';
import { counted } from '../answer.ts';

export const HOSTS = ['github', 'gitlab'] as const;
export const HOST_NAMES = { github: 'GitHub', gitlab: 'GitLab' };

export const commitSchema = z.object({
  id: z.string(),
  /** The author's date, as a day in UTC. */
  date: z.string(),
  author: z.string(),
  /** Absent for a caller who may not read it. */
  subject: z.string().optional(),
  body: z.string().optional(),
  files: z.number(),
  /** Why it does not count as work. */
  noise: z.enum(['bot', 'ignored', 'sweeping']).optional(),
});

export const authorSchema = z.object({ name: z.string(), email: z.string(), commits: z.number(), last: z.string() });

/** Something that an answer could not tell. */
export const gapSchema = z.object({
  kind: z.enum(['no_git', 'shallow', 'partial', 'limit', 'pending', 'unavailable']),
  text: z.string(),
});

/** The line of a CODEOWNERS file that decides for a path. GitLab has one for each section. */
export const ruleSchema = z.object({
  path: z.string(),
  line: z.number(),
  pattern: z.string(),
  /** Empty when the line leaves the path without an owner. */
  owners: z.array(z.string()),
  section: z.string().optional(),
  optional: z.boolean().optional(),
  /** When the section needs more than one. */
  approvals: z.number().optional(),
  /** The line of the section's heading, when the owners are its default ones. */
  owners_line: z.number().optional(),
});

export type Host = (typeof HOSTS)[number];
export type CommitView = z.output<typeof commitSchema>;
export type AuthorView = z.output<typeof authorSchema>;
export type Gap = z.output<typeof gapSchema>;
export type RuleView = z.output<typeof ruleSchema>;

export function commitLine({ id, date, author, subject, body, files, noise }: CommitView): string {
  const remark = noise && ` [${noise === 'sweeping' ? `sweeping, ${files} files` : noise}]`;
  const head = `${id.slice(0, 10)} ${date} ${author}${subject ? `: ${subject}` : ''}${remark ?? ''}`;
  return body ? `${head}\n${body.replace(/\n\s*\n/g, '\n').replace(/^/gm, '    ')}` : head;
}

export function authorLine({ name, email, commits, last }: AuthorView): string {
  return `${name} <${email}>, ${counted(commits, 'commit')}, last ${last}`;
}

export function gapLines(gaps: readonly Gap[]): string[] {
  return gaps.map(({ text }) => text);
}

export function ruleLine({ path, line, pattern, owners, section, optional, approvals, owners_line }: RuleView): string {
  const remarks = [
    section !== undefined && `${optional ? 'optional ' : ''}section ${section}`,
    approvals && `${approvals} approvals`,
    owners_line && `default owners from line ${owners_line}`,
  ].filter(Boolean);
  return `${path}:${line} ${pattern} -> ${owners.join(' ') || 'nobody'}${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}`;
}
