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
    async save_features(n) {
      const { revision } = JSON.parse(await product.cli('features', '--json'));
      return { revision, groups: [{ name: 'Measured', members: [spread(files, n)] }] };
    },
  };
}
