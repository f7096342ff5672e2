import * as z from 'zod';
import { defineOperation } from '../operation.ts';
import { counted, renderLines, section, textField } from './answer.ts';
import { hasFailed, jobLine, jobSchema } from './jobs.ts';

const LISTED_LINES = 30;

const addRepo = defineOperation({
  name: 'add_repo',
  description: 'Registers a git remote and indexes it. Adding it again looks for new commits.',
  input: z.strictObject({
    url: textField('An https, http or ssh URL, without credentials.'),
    branch: textField("The branch to follow. By default, the remote's default branch.").optional(),
    name: textField('What to call it. By default, the last part of the URL.').optional(),
  }),
  output: z.object({ name: z.string(), url: z.string(), is_new: z.boolean(), job: jobSchema }),
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'add', positionals: ['url'] },
  render: ({ name, url, is_new, job }) =>
    renderLines([`${is_new ? 'Added' : 'Already registered:'} ${name} (${url})`, jobLine(job)]),
  missed: ({ job }) => hasFailed(job),
  jobs: ({ job }) => [job.id],
});

const addRepos = defineOperation({
  name: 'add_repos',
  description:
    'Registers many git remotes: from a list, a GitHub organisation or a GitLab group. ' +
    'Those that are already registered stay as they are.',
  input: z.strictObject({
    list: z.string().max(2_000_000).optional().describe('Lines of `URL [BRANCH [NAME]]`. `#` starts a comment.'),
    github: textField('A GitHub organisation.').optional(),
    gitlab: textField('The full path of a GitLab group. Its subgroups are included.').optional(),
    base_url: textField('The address of GitHub Enterprise or of your own GitLab.').optional(),
    archived: z.boolean().default(false).describe('Also discover archived repositories.'),
    forks: z.boolean().default(false).describe('Also discover forks.'),
  }),
  output: z.object({
    added: z.array(z.object({ name: z.string(), url: z.string(), job: jobSchema })),
    known: z.number().describe('How many were already registered.'),
    left_out: z.number().describe('How many were left out as archived, forks, disabled or being deleted.'),
    refused: z.array(z.object({ entry: z.string(), reason: z.string() })),
  }),
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'add-many', positionals: [] },
  render: ({ added, known, left_out, refused }) =>
    renderLines([
      `Added ${counted(added.length, 'repository', 'repositories')}; ${known} already registered` +
        (left_out ? `; ${left_out} left out as archived, forks, disabled or being deleted` : ''),
      ...shortened([...added].sort((a, b) => +hasFailed(b.job) - +hasFailed(a.job)).map(({ job }) => jobLine(job))),
      ...section(`Refused ${refused.length}`, shortened(refused.map(({ entry, reason }) => `${entry}: ${reason}`))),
    ]),
  missed: ({ added, refused }) => refused.length > 0 || added.some(({ job }) => hasFailed(job)),
  jobs: ({ added }) => added.map(({ job }) => job.id),
});

const reindexRepo = defineOperation({
  name: 'reindex_repo',
  description: 'Fetches a remote repository and indexes it afresh.',
  input: z.strictObject({
    repo: textField('The name of the repository.'),
    force: z.boolean().default(true).describe('Parse every file again, not only the changed ones.'),
  }),
  output: z.object({ job: jobSchema }),
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'reindex', positionals: ['repo'] },
  render: ({ job }) => renderLines([jobLine(job)]),
  missed: ({ job }) => hasFailed(job),
  jobs: ({ job }) => [job.id],
});

const oneOrAll = {
  input: z.strictObject({
    repo: textField('The name of a remote repository.').optional(),
    all: z.boolean().default(false).describe('Every remote repository that is registered now.'),
  }),
  output: z.object({ names: z.array(z.string()) }),
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
} as const;

const pauseRepo = defineOperation({
  ...oneOrAll,
  name: 'pause_repo',
  description: 'Stops starting jobs for a remote repository. Its graph still answers, and pushes wait.',
  cli: { command: 'pause', positionals: ['repo'] },
  render: ({ names }) => `Paused ${namesLabel(names)}.`,
});

const resumeRepo = defineOperation({
  ...oneOrAll,
  name: 'resume_repo',
  description: 'Ends the pause of a remote repository, and starts the jobs that waited.',
  cli: { command: 'resume', positionals: ['repo'] },
  render: ({ names }) => `Resumed ${namesLabel(names)}.`,
});

export const REMOTE_OPERATIONS = [addRepo, addRepos, reindexRepo, pauseRepo, resumeRepo] as const;

function namesLabel(names: string[]): string {
  return names.length === 1 ? names[0]! : `${names.length} repositories`;
}

function shortened(lines: string[]): string[] {
  const rest = lines.length - LISTED_LINES;
  return rest > 0 ? [...lines.slice(0, LISTED_LINES), `and ${rest} more; the answer in JSON has them all`] : lines;
}
