import { spread } from '../repositories.mjs';

const ANALYSES = ['pagerank', 'entry_points', 'cycles', 'duplicates', 'unused'];

export function structureInputs(product, { functions, files }) {
  return {
    get_architecture: () => ({}),
    get_feature_trace: (n) => ({ feature: spread(functions, n).id }),
    analyze_graph: (n) => ({ analysis: ANALYSES[n % ANALYSES.length] }),
    list_features: () => ({}),
    get_project_graph: () => ({}),
    get_relation: (n) => ({ from: spread(files, n), to: spread(files, n + 1) }),
    get_map: (n) => ({ level: 'module', within: spread(files, n) }),
    get_map_edge: (n) => ({ level: 'module', from: spread(files, n), to: '/more/inside' }),
    locate_on_map: (n) => ({ ids: [spread(functions, n).id] }),
    get_organisation_map: () => ({}),
    get_organisation_edge: () => ({ from: 'one', to: 'another' }),
    async edit_grouping(n) {
      const { revision, features } = JSON.parse(await product.cli('features', '--json'));
      return { revision, edit: { kind: 'rename', id: features.at(-1).id, name: `Renamed ${n}` } };
    },
    async save_features(n) {
      const { revision } = JSON.parse(await product.cli('features', '--json'));
      return { revision, groups: [{ name: 'Measured', members: [spread(files, n)] }] };
    },
  };
}
