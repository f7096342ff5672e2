const NO_DEAD_LETTERS = 'A dead letter takes five failed attempts on the platform, with pauses between them.';

export function ingestInputs({ root, api, newRemote }) {
  const added = () => api('add_repo', { url: newRemote() });
  let remote;
  const someRemote = () => (remote ??= added());
  const onRemote = async () => ({ repo: (await someRemote()).name });
  const says = /\bdone, indexed/;
  const ofFolder = { input: () => ({ path: root }), untimedThrough: { neo4j: 'A platform has no folders.' } };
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
    replay_dead_letter: { untimed: NO_DEAD_LETTERS },
    discard_dead_letter: { untimed: NO_DEAD_LETTERS },
  };
}
