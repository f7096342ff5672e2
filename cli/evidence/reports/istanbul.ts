import * as z from 'zod';
import type { Hits } from '../../../graph/evidence/mapping/hits.ts';

const position = z.object({ line: z.number(), column: z.number().nullish() });
const range = z.object({ start: position, end: position });
const counts = z.record(z.string(), z.number().nullable());
const fileSchema = z.object({
  fnMap: z.record(z.string(), z.object({ name: z.string(), decl: range.optional(), loc: range })),
  f: counts,
  statementMap: z.record(z.string(), range),
  s: counts,
});

/** `coverage-final.json`, by path. */
export const istanbulSchema = z.record(z.string(), fileSchema);
export type IstanbulReport = z.output<typeof istanbulSchema>;

type FileReport = z.output<typeof fileSchema>;
type Range = z.output<typeof range>;

/** With a baseline, only what ran more often than in that. */
export function hitsOfIstanbul(
  report: IstanbulReport,
  pathOf: (path: string) => string,
  baseline: IstanbulReport = {},
): Hits {
  const hits: Hits = new Map();
  for (const [path, file] of Object.entries(report)) {
    const before = baseline[path];
    // Counters are numbered anew in each report.
    const earlier = new Map(Object.entries(before?.fnMap ?? {}).map(([key, { loc }]) => [keyOf(loc), before!.f[key]]));
    const functions = Object.entries(file.fnMap)
      // V8 counts the initialisers of fields as functions, and some converters add one for a file that was not loaded.
      .filter(([, { name }]) => !/^<\w+>$|^\(empty-report\)$/.test(name))
      .map(([key, { name, loc, decl = loc }]) => ({
        name,
        line: decl.start.line,
        column: decl.start.column ?? 0,
        endLine: loc.end.line,
        hasRun: (file.f[key] ?? 0) > (earlier.get(keyOf(loc)) ?? 0),
      }));
    hits.set(pathOf(path), { functions, wasImported: wasImported(file, before) });
  }
  return hits;
}

/** Importing a file again repeats all that its top level did the first time. */
function wasImported(file: FileReport, before: FileReport | undefined): boolean {
  const now = topLevelCounts(file);
  const earlier = before ? topLevelCounts(before) : new Map<string, number>();
  return now.size > 0 && [...earlier].every(([key, count]) => (now.get(key) ?? 0) > count);
}

function topLevelCounts({ fnMap, statementMap, s }: FileReport): Map<string, number> {
  const bodies = Object.values(fnMap).map(({ loc }) => loc);
  const isInBody = ({ start }: Range): boolean =>
    bodies.some(
      (body) =>
        (start.line - body.end.line || (start.column ?? 0) - (body.end.column ?? Infinity)) < 0 &&
        (start.line - body.start.line || (start.column ?? 0) - (body.start.column ?? 0)) >= 0,
    );
  const ran = Object.entries(statementMap).filter(([key, statement]) => s[key] && !isInBody(statement));
  return new Map(ran.map(([key, statement]) => [keyOf(statement), s[key]!]));
}

function keyOf({ start, end }: Range): string {
  return `${start.line}:${start.column}-${end.line}`;
}
