import type { EdgeType } from './graph.ts';
import type { Pin, PinnedRange, Provenance } from './pins.ts';

export const ANNOTATION_TYPES = [
  'note',
  'instruction',
  'question',
  'intended_change',
  'suspected_bug',
  'contradiction',
  'security_concern',
  'performance_concern',
  'architecture_concern',
  'verification_result',
] as const;
/** `resolved` was dealt with, and `dismissed` was wrong or no longer matters. `replaced` is final. */
export const ANNOTATION_STATUSES = ['active', 'resolved', 'dismissed', 'replaced'] as const;

export type AnnotationType = (typeof ANNOTATION_TYPES)[number];
export type AnnotationStatus = (typeof ANNOTATION_STATUSES)[number];

export interface Annotation {
  id: string;
  type: AnnotationType;
  text: string;
  target: AnnotationTarget;
  author: Provenance;
  status: AnnotationStatus;
  /** What happened to it since, oldest first. */
  events: AnnotationEvent[];
}

export type AnnotationTarget =
  | { kind: 'node'; pin: Pin }
  /** `pin` is the innermost symbol around the lines, or else their file. */
  | { kind: 'range'; pin: Pin; range: PinnedRange }
  /** From `pin`. Without a type, it is about every edge between the two. */
  | { kind: 'edge'; pin: Pin; to: Pin; edgeType?: EdgeType };

export interface AnnotationEvent {
  by: Provenance;
  /** The status that it was given. An edit has none. */
  status?: AnnotationStatus;
  reason?: string;
  /** The text before an edit. */
  formerText?: string;
}

/** An annotation and those that replaced it, oldest first. They share a record, so that replacing is one step. */
export interface AnnotationThread {
  entries: Annotation[];
}

declare module './records.ts' {
  interface RecordKinds {
    /** By `identity/id`, with the id of its first entry. */
    annotation: AnnotationThread;
    /** By identity. It changes with every annotation, so one small read tells that there are none, or none new. */
    annotation_stamp: { stamp: string };
  }
}
