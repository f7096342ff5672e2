import { isPython } from '../../../graph/evidence/fingerprints.ts';
import { type FunctionHit, type Hits, mergeHits } from '../../../graph/evidence/mapping/hits.ts';
import { languageOf } from '../../../languages/registry.ts';
import { typescript } from '../../../languages/typescript/language.ts';

/** By the name of the test, which is mostly empty. Paths are the report's. */
export function readLcov(text: string): Map<string, Hits> {
  const tests = new Map<string, Hits>();
  let test = '';
  let file: { path: string; lines: number[]; functions: FunctionHit[]; uncounted: FunctionHit[] } | undefined;
  let countsFunctions = false;
  let script: string | undefined;
  const numbered = new Map<string, FunctionHit>();

  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, key, value = ''] = /^([A-Za-z_]+)(?::(.*))?$/.exec(line.trim()) ?? [];
    const fields = (pattern: RegExp): string[] => {
      const match = file && pattern.exec(value);
      if (!match) throw new Error(`line ${index + 1} is no valid LCOV`);
      return match.slice(1);
    };
    const declare = (name: string, start: string, end: string | undefined): FunctionHit => {
      const sameLine = file!.functions.filter((each) => each.line === Number(start)).length;
      const counter = {
        name,
        line: Number(start),
        column: sameLine,
        ...(end && { endLine: Number(end) }),
        hasRun: false,
      };
      file!.functions.push(counter);
      return counter;
    };
    countsFunctions ||= key?.startsWith('FN') ?? false;
    if (key === 'TN') test = value.trim();
    else if (key === 'SF' && !file) file = { path: value.trim(), lines: [], functions: [], uncounted: [] };
    else if (key === 'DA') {
      const [number, count] = fields(/^(\d+),(-?[\d.e+]+)(?:,.*)?$/);
      if (Number(count) > 0) file!.lines.push(Number(number));
    } else if (key === 'FN') {
      const [start, end, name] = fields(/^(\d+),(?:(\d+),)?(.*)$/);
      file!.uncounted.push(declare(name!, start!, end));
    } else if (key === 'FNDA') {
      const [count, name] = fields(/^(-?[\d.e+]+),(.*)$/);
      // Namesakes are counted in the order of their declarations.
      const place = file!.uncounted.findIndex((each) => each.name === name);
      if (place >= 0) file!.uncounted.splice(place, 1)[0]!.hasRun = Number(count) > 0;
    } else if (key === 'FNL') {
      const [number, start, end] = fields(/^(\d+),(\d+)(?:,(\d+))?$/);
      numbered.set(number!, declare('', start!, end));
    } else if (key === 'FNA') {
      const [number, count, name] = fields(/^(\d+),(\d+),(.*)$/);
      const counter = numbered.get(number!);
      if (counter) Object.assign(counter, { name, hasRun: counter.hasRun || Number(count) > 0 });
    } else if (key === 'end_of_record' && file) {
      const { path, lines, functions } = file;
      if (languageOf(path) === typescript) script ??= path;
      if (!tests.has(test)) tests.set(test, new Map());
      mergeHits(
        tests.get(test)!,
        new Map([[path, isPython(path) ? { lines } : { functions, wasImported: lines.length > 0 }]]),
      );
      file = undefined;
    } else if (key === 'SF' || (!key && line.trim() && !line.startsWith('#')))
      throw new Error(`line ${index + 1} is no valid LCOV`);
  }
  if (file) throw new Error(`it is cut off in the record of ${file.path}`);
  // A line of a script may hold several functions, so lines alone would show every function as not run.
  if (script && !countsFunctions)
    throw new Error(`it counts lines but no functions (FN records), which ${script} needs`);
  return tests;
}
