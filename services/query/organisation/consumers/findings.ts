import type { GraphNode } from '../../../../contracts/graph.ts';
import { type BlindSpots, shortName } from '../../../../contracts/operations/answer.ts';
import type { Consumer, Subject } from '../../../../contracts/operations/organisation/find-consumers.ts';
import { organisationId } from '../../../../contracts/operations/organisation/span.ts';
import type { Organisation } from '../../../../graph/organisation/members.ts';

/** All that is known of who uses one target, in no order. */
export interface Findings {
  subjects: Subject[];
  consumers: Consumer[];
  notes: string[];
  /** Why there may be more. */
  gaps: string[];
  blindSpots?: BlindSpots;
}

/** One thing that a target may mean. */
export interface Meaning {
  subject: Subject;
  find(organisation: Organisation): Promise<Findings>;
}

export function subjectOf(repository: string, { id, type, path, start }: GraphNode): Subject {
  const line = type === 'File' || type === 'Directory' ? undefined : start;
  return { target: organisationId(repository, id), type, name: shortName(id), repository, path, line };
}
