import { type Handlers, inRepository } from '../../../graph/answers/call.ts';
import { annotated } from '../intent/annotated.ts';

export const STRUCTURE_HANDLERS: Handlers = {
  get_architecture: async () => inRepository((await import('./get-architecture.ts')).answerArchitecture),
  get_feature_trace: async () => inRepository(annotated((await import('./get-feature-trace.ts')).answerTrace)),
  analyze_graph: async () => inRepository((await import('./analyze-graph.ts')).answerAnalysis),
  list_features: async () => inRepository((await import('./features.ts')).answerFeatures),
  get_project_graph: async () => inRepository((await import('./get-project-graph.ts')).answerProjectGraph),
  get_relation: async () => inRepository((await import('./features.ts')).answerRelation),
  save_features: async () => (await import('./features.ts')).answerSave,
  edit_grouping: async () => (await import('./features.ts')).answerEdit,
  get_map: async () => inRepository((await import('./map/get-map.ts')).answerMap),
  get_map_edge: async () => inRepository((await import('./map/questions.ts')).answerMapEdge),
  locate_on_map: async () => inRepository((await import('./map/questions.ts')).answerPlaces),
  get_organisation_map: async () => (await import('./map/organisation.ts')).answerOrganisationMap,
  get_organisation_edge: async () => (await import('./map/organisation.ts')).answerOrganisationEdge,
};
