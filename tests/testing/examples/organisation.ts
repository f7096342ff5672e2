const withProject = ({ api }) => api.call('save_project', { name: 'retail', repos: ['shop'] });

export const ORGANISATION_EXAMPLES = {
  find_consumers: { input: { target: 'addTax' }, words: ['addTax'], says: 'shop//src/price.ts:2' },
  search_symbols: { input: { name: 'add_tax' }, words: ['add_tax'], says: 'src/price.ts:2-4' },
  save_project: {
    input: { name: 'retail', repos: ['shop'] },
    words: ['retail', 'shop'],
    says: 'Saved retail: 1 repository',
    takesNoRepo: true,
  },
  list_projects: { input: {}, words: [], says: 'retail: 1 repository', before: withProject, takesNoRepo: true },
  get_project: { input: { name: 'retail' }, words: ['retail'], says: 'shop @', before: withProject, takesNoRepo: true },
  remove_project: {
    input: { name: 'retail' },
    words: ['retail'],
    says: 'Removed the project retail',
    before: withProject,
    takesNoRepo: true,
  },
};
