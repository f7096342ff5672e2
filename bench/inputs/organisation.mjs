import { spread } from '../repositories.mjs';

export function organisationInputs(product, { functions }) {
  const saved = async () => {
    await product.cli('project', 'save', 'all', product.root);
    return { name: 'all' };
  };
  let once;
  return {
    find_consumers: (n) => ({ target: spread(functions, n).id }),
    search_symbols: (n) => ({ name: spread(functions, n).name }),
    list_projects: () => ({}),
    get_project: () => (once ??= saved()),
    save_project: () => ({ name: 'all', repos: [product.root] }),
    remove_project: () => {
      once = undefined;
      return saved();
    },
  };
}
