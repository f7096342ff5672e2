import { renameSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

/** A dead letter takes five failed attempts with 15 seconds of pauses, so several are made together. */
const LETTERS_AT_ONCE = 6;
const LETTER_MILLISECONDS = 120_000;

export function ingestInputs({ root, api, newRemote }) {
  const added = () => api('add_repo', { url: newRemote() });
  let remote;
  const someRemote = () => (remote ??= added());
  const onRemote = async () => ({ repo: (await someRemote()).name });
  const says = /\bdone, indexed/;
  const ofFolder = { input: () => ({ path: root }), untimedThrough: { neo4j: 'A platform has no folders.' } };
  const letters = [];
  /** Their remotes are away for as long as it takes, and are back for a replay. */
  async function makeLetters() {
    const urls = Array.from({ length: LETTERS_AT_ONCE }, newRemote);
    const folders = urls.map((url) => fileURLToPath(url));
    const repos = [];
    for (const url of urls) repos.push((await api('add_repo', { url })).name);
    for (const repo of repos) while (!(await api('list_repos', { repo })).repositories[0].revision) await sleep(100);
    for (const folder of folders) renameSync(folder, `${folder}.away`);
    for (const repo of repos) await api('reindex_repo', { repo });
    for (const deadline = Date.now() + LETTER_MILLISECONDS; letters.length < repos.length; await sleep(500)) {
      if (Date.now() > deadline) throw new Error('The jobs of remotes that are gone did not become dead letters.');
      letters.splice(0, Infinity, ...(await api('list_dead_letters')).dead_letters);
    }
    for (const folder of folders) renameSync(`${folder}.away`, folder);
  }
  const onLetter = {
    async input() {
      if (letters.length === 0) await makeLetters();
      return { id: letters.pop().id };
    },
    untimedThrough: { sqlite: 'Only a platform has dead letters.' },
  };
  return {
    index_repository: ofFolder,
    switch_project: ofFolder,
    list_folders: ofFolder,
    remove_repo: async () => ({ repo: (await added()).name }),
    add_repo: { input: () => ({ url: newRemote() }), says },
    add_repos: { input: () => ({ list: newRemote() }), says: /Added 1/ },
    reindex_repo: { input: onRemote, says },
    pause_repo: onRemote,
    resume_repo: async () => (await api('pause_repo', await onRemote()), onRemote()),
    get_job: { input: async () => ({ id: (await someRemote()).job.id }), says },
    list_jobs: async () => (await someRemote(), {}),
    list_dead_letters: { input: () => ({}), mayBeEmpty: true },
    replay_dead_letter: onLetter,
    discard_dead_letter: onLetter,
  };
}
