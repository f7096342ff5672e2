// The name of an `Export` key is a module of an outside package, and the steps that lead from it to what is used:
// `npm:vite#createServer()(await).listen`, `python:starlette.requests#Request(new).url`. A repository is linked by
// itself, so only the publisher can tell what the steps end in.

/** Besides these, a step is the name of a member, or `(parameter 0)` for what a function takes at a position. */
export const CALL_STEP = '()';
export const INSTANCE_STEP = '(new)';
export const AWAIT_STEP = '(await)';
export const ELEMENT_STEP = '(each)';
/** Only as the first step: the module as a value, which is what `require` gives. */
export const WHOLE_STEP = '=';

/** Tells a standard library's types apart by name while linking. Its uses are not stored. */
export const PLATFORM_MODULE = 'platform';

export const EXPORT_USES = ['call', 'subclass', 'implementation', 'override', 'reference', 'import'] as const;
export type ExportUse = (typeof EXPORT_USES)[number];

/** The `detail` of an edge to an `Export`. */
export interface ExportDetail {
  /** One for each line, or one for them all. */
  uses: ExportUse[];
}

export interface ExportPath {
  /** With its ecosystem: `npm:vite/module-runner`. */
  module: string;
  steps: string[];
}

/** What an export name leads to in the repository that publishes it. */
export interface ExportResolution {
  /** The file of the module that it starts from. Absent when there is no source for that. */
  entry?: string;
  symbols: string[];
  /** Export names of further packages that it is passed on from. */
  onward: string[];
  /** It went through a type. */
  isInferred?: true;
  /** It went through an overloaded function, whose arguments the name does not hold. */
  isGuess?: true;
}

export function parameterStep(position: number): string {
  return `(parameter ${position})`;
}

export function positionOfStep(step: string): number | undefined {
  return step.startsWith('(parameter ') ? parseInt(step.slice('(parameter '.length)) : undefined;
}

export function isMemberStep(step: string): boolean {
  return step[0] !== '(';
}

export function exportNameOf({ module, steps }: ExportPath): string {
  return steps.reduce(withStep, `${module}#`);
}

export function withStep(name: string, step: string): string {
  return isMemberStep(step) && !name.endsWith('#') ? `${name}.${step}` : name + step;
}

export function exportPathOf(name: string): ExportPath {
  const end = name.lastIndexOf('#');
  return { module: name.slice(0, end), steps: name.slice(end + 1).match(/\([^)]*\)|[^.(]+/g) ?? [] };
}

/**
 * The name of the `Package` node that holds a module or an export name: `npm:@scope/name`, `python:starlette`. In
 * other ecosystems, each module is a package.
 */
export function packageOfExport(name: string): string {
  return /^python:[^.#]*|^(?:npm|node):(?:@[^/]*\/)?[^/#]*|^[^#]*/.exec(name)?.[0] ?? name;
}
