import type { GraphNode } from '../../contracts/graph.ts';
import type { MarksView } from '../../contracts/operations/marks/view.ts';
import { oneLine, viewOf } from './views.ts';

const MOST_ANCHORS = 8;
const LONGEST_ADVICE = 120;

/** A node's marks, short enough for one entry of a list. */
export function marksOf(node: GraphNode): MarksView {
  const { anchors, deprecated } = node.marks ?? {};
  const shown = anchors?.slice(0, MOST_ANCHORS).map(({ text, notes, ...anchor }) => ({
    ...anchor,
    text: oneLine(text),
    // Notes above a definition can be its doc comment too.
    ...(notes && oneLine(notes) !== viewOf(node).summary && { notes: oneLine(notes) }),
  }));
  return {
    ...(shown && { anchors: shown }),
    ...(deprecated !== undefined && { deprecated: oneLine(deprecated, LONGEST_ADVICE) }),
  };
}
