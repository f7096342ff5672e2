import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates, type UseQueryStatesReturn } from 'nuqs';
import { LEVELS } from '../../../contracts/features.ts';

export type Level = (typeof LEVELS)[number];

const toggle = parseAsBoolean.withDefault(false);

const KEYS = {
  level: parseAsStringLiteral([...LEVELS, 'organisation']),
  /** What the map is about. It outlasts a change of level, and so carries the selection. */
  within: parseAsString,
  project: parseAsString,
  packages: toggle,
  churn: toggle,
  impact: toggle,
  agent: toggle,
  edit: toggle,
  /** An `edge` or the `changes` that its ends share, all `connections`, or the id of a node that holds folded parts. */
  panel: parseAsString,
  from: parseAsString,
  to: parseAsString,
  repo: parseAsString,
  node: parseAsString,
  line: parseAsString,
};

export const NO_PANEL = { panel: null, from: null, to: null };
/** The inspector and the map's own panel take the same place. */
export const NO_SELECTION = { node: null, line: null };

/** All that the map shows, from the URL. */
export function useMapView(): UseQueryStatesReturn<typeof KEYS> {
  return useQueryStates(KEYS);
}
