import { posix } from 'node:path';

const ANALYSES = [
  'pagerank',
  'entry_rank',
  'betweenness',
  'clusters',
  'entry_points',
  'cycles',
  'triples',
  'duplicates',
  'unused',
];

export function structureInputs({ api, name, neighbour, functionAt, featureAt, fileAt, pairAt, unique, afterAnEdit }) {
  const analyses = ANALYSES.map((analysis) => [
    `analyze_graph ${analysis}`,
    { input: () => ({ analysis }), mayBeEmpty: true },
  ]);
  let drawn;
  return {
    get_architecture: () => ({}),
    'get_architecture after an edit': afterAnEdit({}),
    'get_architecture of a folder': (n) => ({ part: posix.dirname(fileAt(n)) }),
    get_feature_trace: async (n) => ({ feature: await featureAt(n) }),
    ...Object.fromEntries(analyses),
    'analyze_graph coupling': (n) => ({ analysis: 'coupling', target: pairAt(n).from, to: pairAt(n).to }),
    list_features: () => ({}),
    get_project_graph: () => ({ level: 'feature' }),
    get_relation: (n) => pairAt(n),
    get_map: (n) => ({ level: 'module', within: fileAt(n) }),
    'get_map with churn': () => ({ level: 'feature', churn: true }),
    get_map_edge: {
      async input(n) {
        const { edges } = await (drawn ??= api('get_map', { level: 'feature' }));
        const { from, to } = edges[n % edges.length];
        return { level: 'feature', from, to };
      },
      after: () => (drawn = undefined),
    },
    locate_on_map: (n) => ({ ids: [functionAt(n).id] }),
    get_organisation_map: () => ({}),
    get_organisation_edge: () => ({ from: neighbour, to: name }),
    async edit_grouping() {
      const { revision, features } = await api('list_features');
      return { revision, edit: { kind: 'rename', id: features.at(-1).id, name: unique('Renamed ') } };
    },
    async save_features(n) {
      const { revision } = await api('list_features');
      return { revision, groups: [{ name: 'Measured', members: [fileAt(n)] }] };
    },
  };
}
