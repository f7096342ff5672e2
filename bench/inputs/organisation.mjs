export function organisationInputs({ api, name, neighbour, functionAt, unique }) {
  const project = () => ({ name: unique('project'), repos: [name, neighbour] });
  const saved = async () => ({ name: (await api('save_project', project())).name });
  let kept;
  return {
    find_consumers: { input: () => ({ target: `${name}//till/index.ts::addLevy` }), says: /kiosk\.ts:/ },
    search_symbols: { input: (n) => ({ name: functionAt(n).name }), says: /\S:\d+/ },
    save_project: project,
    list_projects: async () => (await (kept ??= saved()), {}),
    get_project: () => (kept ??= saved()),
    remove_project: saved,
  };
}
