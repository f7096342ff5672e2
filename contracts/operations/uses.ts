import * as z from 'zod';
import { EVIDENCE } from '../graph.ts';
import { defineOperation } from '../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  nodeLabel,
  nodeSchema,
  section,
  shortName,
  textField,
} from './answer.ts';

export const USE_KINDS = ['call', 'subclass', 'implementation', 'override', 'reference', 'import'] as const;
const ROUTES = ['base', 'alias', 'class', 'constructor', 'heir'] as const;
export const evidenceSchema = z.enum([...EVIDENCE, 'heuristic']);

/** The node that a use names, when it reaches its target without naming it. */
export const viaSchema = z.object({ id: z.string(), as: z.enum(ROUTES) });

const useSchema = z.object({
  kind: z.enum(USE_KINDS),
  /** The symbol or file that holds the use. */
  from: z.string(),
  path: z.string(),
  line: z.number(),
  evidence: evidenceSchema,
  via: viaSchema.optional(),
  /** The specifier of an import. */
  specifier: z.string().optional(),
  code: z.string(),
});

const usesSchema = answerSchema.extend({
  target: nodeSchema,
  /** Of all pages. */
  totals: z.record(z.enum([...USE_KINDS, 'heuristic']), z.number()),
  /** Other ways in which the target may be run. */
  notes: z.array(z.string()),
  uses: z.array(useSchema),
  /** Unresolved sites with a matching name. They may mean something else. */
  heuristic: z.array(useSchema),
  blind_spots: blindSpotsSchema.optional(),
});

export type Use = z.output<typeof useSchema>;
export type Via = z.output<typeof viaSchema>;
export type UsesAnswer = z.output<typeof usesSchema>;

export const whoCalls = defineOperation({
  name: 'who_calls',
  description:
    'Callers of a function, method or class, with call line and evidence, also through base methods and aliases.',
  input: z.strictObject({ function: textField('name, Class.method, id or path:line'), ...answerFields }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'callers', positionals: ['function'] },
  ...answerOrMiss(usesSchema, (answer) => usesLines(answer, 'call')),
});

export const findReferences = defineOperation({
  name: 'find_references',
  description:
    'Every use of a type, field, constant or function: calls, imports, subclasses, implementations, overrides.',
  input: z.strictObject({ target: textField('name, Class.member, id or path:line'), ...answerFields }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'refs', positionals: ['target'] },
  ...answerOrMiss(usesSchema, (answer) => usesLines(answer, 'reference')),
});

export const whoImports = defineOperation({
  name: 'who_imports',
  description: 'Importers of a file, folder or outside package, with line and specifier.',
  input: z.strictObject({ path: textField('A file, folder, dotted module or package name'), ...answerFields }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  cli: { command: 'importers', positionals: ['path'] },
  ...answerOrMiss(usesSchema, (answer) => usesLines(answer, 'import')),
});

export function viaLabel({ id, as }: Via): string {
  return as === 'heir' ? `via ${shortName(id)}` : `via ${as} ${shortName(id)}`;
}

const WORDS: Record<Use['kind'], [title: string, one: string, many: string]> = {
  call: ['Calls', 'call', 'calls'],
  subclass: ['Extended by', 'subtype', 'subtypes'],
  implementation: ['Implemented by', 'implementation', 'implementations'],
  override: ['Overridden by', 'override', 'overrides'],
  reference: ['References', 'reference', 'references'],
  import: ['Imports', 'import', 'imports'],
};

function usesLines({ target, totals, notes, uses, heuristic, blind_spots }: UsesAnswer, asked: Use['kind']): string[] {
  const words =
    asked === 'call'
      ? {
          ...WORDS,
          reference: [
            'Used without a call here (as a value, it may be called elsewhere)',
            'use without a call',
            'uses without a call',
          ],
        }
      : WORDS;
  const counts = USE_KINDS.filter((kind) => totals[kind] > 0).map((kind) =>
    counted(totals[kind], words[kind][1], words[kind][2]),
  );
  const doubtful = totals.heuristic > 0 || blind_spots !== undefined;
  if (counts.length === 0 || (asked === 'call' && totals.call === 0)) {
    counts.unshift(`no ${doubtful ? 'resolved ' : ''}${WORDS[asked][2]} found`);
  }
  if (totals.heuristic > 0) counts.push(`${counted(totals.heuristic, 'unresolved site')} of the same name (heuristic)`);
  const dispatched = uses.some((use) => use.via?.as === 'base');
  return [
    `${nodeLabel(target)}: ${counts.join(', ')}`,
    ...notes,
    ...(dispatched
      ? ['A use "via base" names the base method, and runs this one only on an instance of this class.']
      : []),
    ...USE_KINDS.flatMap((kind) => section(words[kind][0], uses.filter((use) => use.kind === kind).map(useLine))),
    ...section('Heuristic (unresolved; the name matches, but it may mean something else)', heuristic.map(useLine)),
    ...blindSpotLines(blind_spots),
  ];
}

function useLine({ from, path, line, evidence, via, specifier, code }: Use): string {
  const marks = [evidence !== 'heuristic' && evidence, via && viaLabel(via)].filter(Boolean).join(', ');
  // The line of an import that spans several may lack its specifier.
  const origin = specifier && !code.includes(specifier) && `from ${specifier}`;
  return [`${path}:${line}`, from !== path && shortName(from), origin, marks && `[${marks}]`, code && `| ${code}`]
    .filter(Boolean)
    .join(' ');
}
