/** What one language contributes to reading stack traces. */
export interface TraceReader {
  /** For people. */
  name: string;
  /** Lines may carry a log's prefix. The failure that is most likely at the root comes first. */
  read(lines: readonly string[]): Failure[];
  /** Where a frame's file belongs. `path` has forward slashes. */
  placeOf(path: string): Place;
  /** The names that the source of a file of this name may have, its own first. */
  sourceNames(fileName: string): string[];
  /** Whether a function's source may be in a file of this name. */
  sourceFile: RegExp;
  /** The names of the files that mark the root of a package. */
  manifests: readonly string[];
}

/** One exception of a trace. */
export interface Failure {
  message: string;
  /** A `cause` led to another, a `member` is in a group, and during a `handled` one another was raised. */
  role: 'raised' | 'cause' | 'member' | 'handled';
  /** Innermost first. */
  frames: Frame[];
}

export interface Frame {
  /** As the trace has it. */
  file: string;
  line: number;
  /** With its class or object, where the trace has one. Absent for a function without a name. */
  function?: string;
  /** The text of the line, where the trace quotes it. */
  source?: string;
}

export interface Place {
  kind: 'runtime' | 'dependency' | 'own';
  /** The parts of the path. For a dependency, those within the folder that it was installed to. */
  names: string[];
  /** Of a dependency, where its path spells it out. `names` then start inside the package. */
  packageName?: string;
  /** It lies where a build writes, so it may be a bundle of many source files. */
  isBuilt?: boolean;
}

/** Folders that a build adds to a path or takes from it. */
export const LAYOUT_FOLDERS = new Set('src source dist build out lib esm cjs es commonjs'.split(' '));

/** A path before its extension, where nothing quotes it. Only after a drive can a space be told to be a part of it. */
export const BARE_PATH = String.raw`(?:[A-Za-z]:[\\/][^:]+|[^\s:]+)`;

const ERROR_START = /(?<![\w$.])(?:[\w$.]*(?:Error|Exception|Exit|Interrupt|Warning)(?:Group)?)(?:(?: \[\w+\])?:|$)/;

/** The line from the name of its error on, if it has one. */
export function errorIn(line: string): string | undefined {
  const start = line.search(ERROR_START);
  return start < 0 ? undefined : line.slice(start).trim();
}

export function namesOf(path: string): string[] {
  return path.split('/').filter((name) => name !== '' && name !== '.' && name !== '..');
}
