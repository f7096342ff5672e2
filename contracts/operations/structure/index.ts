import { analyzeGraph } from './analyze-graph.ts';
import { getProjectGraph, getRelation, listFeatures, saveFeatures } from './features.ts';
import { getArchitecture } from './get-architecture.ts';
import { getFeatureTrace } from './get-feature-trace.ts';
import { editGrouping, getMap, getMapEdge, getOrganisationEdge, getOrganisationMap, locateOnMap } from './map.ts';

export const STRUCTURE_OPERATIONS = [
  getArchitecture,
  getFeatureTrace,
  analyzeGraph,
  listFeatures,
  getProjectGraph,
  getRelation,
  saveFeatures,
  editGrouping,
  getMap,
  getMapEdge,
  locateOnMap,
  getOrganisationMap,
  getOrganisationEdge,
] as const;
