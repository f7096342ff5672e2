import * as z from 'zod';
import { ENTRY_KINDS, LEVELS, type Source, SOURCES } from '../../features.ts';
import { EDGE_TYPES, EVIDENCE, pathOfId, qualifiedNameOfId } from '../../graph.ts';
import { counted, shortName } from '../answer.ts';
import { EDGE_VERBS } from '../get-related.ts';

const sourceSchema = z.enum(SOURCES);

export const partNameSchema = z.object({ id: z.string(), level: z.enum([...LEVELS, 'folder']), name: z.string() });

/** A node at any of the six levels, or a folder. */
export const partSchema = partNameSchema.extend({
  /** Where a system, component or feature comes from, and who named it. */
  source: sourceSchema.optional(),
  name_source: sourceSchema.optional(),
  /** What holds it at the level above. */
  parent: z.string().optional(),
  /** Its file, or the deepest folder that holds all of it. */
  path: z.string(),
  start: z.number().optional(),
  end: z.number().optional(),
  files: z.number(),
  lines: z.number(),
  /** `derived` text is quoted from the repository's own docs. */
  description: z.object({ text: z.string(), source: sourceSchema }).optional(),
  /** A model's name for a group whose own name is derived. */
  model_name: z.string().optional(),
});

/** One edge of the code. */
export const proofSchema = z.object({
  type: z.enum(EDGE_TYPES),
  from: z.string(),
  to: z.string(),
  path: z.string(),
  lines: z.array(z.number()),
  evidence: z.enum(EVIDENCE),
});

/** `others` are references, bases and overrides. */
export const countsSchema = z.object({ imports: z.number(), calls: z.number(), others: z.number() });

export const declarationSchema = z.object({
  source: sourceSchema,
  path: z.string().optional(),
  line: z.number().optional(),
});

/** It is declared, or shown by code, or both. */
export const relationSchema = countsSchema.extend({
  from: z.string(),
  to: z.string(),
  declared: declarationSchema.optional(),
  example: proofSchema.optional(),
});

export const entrySchema = z.object({
  id: z.string(),
  kind: z.enum(ENTRY_KINDS),
  label: z.string().optional(),
  path: z.string(),
  line: z.number(),
});

export const cycleSchema = z.object({
  /** The weakest kind of import that it needs. `eager` ones run on loading, and `lazy` ones inside a function. */
  kind: z.enum(['eager', 'lazy', 'type']),
  /** How many files can all reach each other. */
  files: z.number(),
  /** One short loop among them. Each file imports the next, and the last the first. */
  loop: z.array(z.object({ path: z.string(), line: z.number(), kind: z.enum(['eager', 'lazy', 'type']) })),
});

export type PartName = z.output<typeof partNameSchema>;
export type Part = z.output<typeof partSchema>;
export type Proof = z.output<typeof proofSchema>;
export type EdgeCounts = z.output<typeof countsSchema>;
export type Declaration = z.output<typeof declarationSchema>;
export type RelationView = z.output<typeof relationSchema>;
export type EntryView = z.output<typeof entrySchema>;
export type Cycle = z.output<typeof cycleSchema>;

const SAID_BY: Record<Source, string> = {
  declared: 'declared',
  person: 'by a person',
  agent: 'by an agent',
  model: 'by a model',
  derived: 'derived',
};

export function sizeLabel({ files, lines }: Pick<Part, 'files' | 'lines'>): string {
  return `${counted(files, 'file')}, ${linesLabel(lines)}`;
}

export function linesLabel(lines: number): string {
  return lines < 1000 ? counted(lines, 'line') : `${(lines / 1000).toFixed(lines < 9950 ? 1 : 0)}k lines`;
}

/** The name of a group, marked unless it is derived. */
export function nameLabel({ name, source, name_source = source, model_name }: Part): string {
  const marks = [
    source && source !== 'derived' && SAID_BY[source],
    name_source && name_source !== source && `named ${SAID_BY[name_source]}`,
    model_name && `a model calls it ${JSON.stringify(model_name)}`,
  ].filter(Boolean);
  return marks.length > 0 ? `${name} [${marks.join('; ')}]` : name;
}

export function descriptionLabel({ description, source }: Part): string {
  if (!description) return '';
  const isPlain = description.source === 'derived' || (description.source === source && source !== 'model');
  return `: ${isPlain ? '' : `[${SAID_BY[description.source]}] `}${description.text}`;
}

/** `id Name (size): description`, without what the id already says. */
export function partLine(part: Part): string {
  const { id, level, path, start, end } = part;
  if (start !== undefined) return `${path}:${start}-${end} ${shortName(id)}${descriptionLabel(part)}`;
  if (level === 'module') return `${id} (${linesLabel(part.lines)})${descriptionLabel(part)}`;
  return `${level === 'folder' ? `${id}/` : `${id} ${nameLabel(part)}`} (${sizeLabel(part)})${descriptionLabel(part)}`;
}

export function breadcrumbLine(above: readonly PartName[]): string | false {
  return (
    above.length > 0 && `In: ${above.map(({ id, name }) => (id.endsWith(name) ? id : `${id} ${name}`)).join(' > ')}`
  );
}

export function countsLabel({ imports, calls, others }: EdgeCounts): string {
  const counts = [calls && counted(calls, 'call'), imports && counted(imports, 'import'), others && `${others} other`];
  return counts.filter(Boolean).join(', ') || 'no code shows it';
}

export function declarationLabel({ source, path, line }: Declaration): string {
  return path ? `declared at ${path}:${line}` : `declared ${SAID_BY[source]}`;
}

export function relationLine(relation: RelationView): string {
  const { from, to, declared, example } = relation;
  const facts = [
    declared && declarationLabel(declared),
    countsLabel(relation),
    example && `e.g. ${proofLine(example)}`,
  ];
  return `${from} -> ${to}: ${facts.filter(Boolean).join('; ')}`;
}

export function proofLine({ type, from, to, path, lines, evidence }: Proof): string {
  const subject = pathOfId(from) === from ? '' : ` ${shortName(from)}`;
  const more = lines.length > 5 ? ',…' : '';
  return `${path}:${lines.slice(0, 5).join(',')}${more}${subject} ${EDGE_VERBS[type]} ${to} [${evidence}]`;
}

export function entryLine({ id, kind, label, path, line }: EntryView): string {
  const why = kind === 'used' ? 'used from outside' : label ? `${kind}: ${label}` : kind;
  return [`${path}:${line}`, qualifiedNameOfId(id), `(${why})`].filter(Boolean).join(' ');
}

export function cycleLine({ kind, files, loop }: Cycle): string {
  const when = { eager: 'on loading', lazy: 'with lazy imports', type: 'with type-only imports' }[kind];
  const steps = loop.map((step) => `${step.path}:${step.line}${step.kind === 'eager' ? '' : ` (${step.kind})`}`);
  return `${counted(files, 'file')} ${when}${files > loop.length ? ', e.g.' : ':'} ${steps.join(' -> ')} -> back`;
}
