import type { EntryKind } from '../contracts/features.ts';
import type { GraphNode } from '../contracts/graph.ts';
import type { Cycle } from '../contracts/operations/structure/shapes.ts';
import type { TraceReader } from './traces/model.ts';

/** How projects in one language are put together and run. Answers say so when they lack a part that they need. */
export interface Conventions {
  /** Reads a file that matches `packageManifest`. Gives nothing when it declares no package, and may throw. */
  describePackage?(source: string, fileName: string): Promise<PackageSaid | undefined> | PackageSaid | undefined;
  /** The entry points that follow from this language's packages and from the paths of its product files. */
  entriesOf?(packages: readonly PackageFacts[], product: ReadonlySet<string>): Entry[];
  /** Asked about the product's files that no other one uses, and about those that match `programFile`. */
  programIn?(path: string, source: string): Program | undefined;
  programFile?: RegExp;
  /** Whether a package comes with the language. `name` starts with its ecosystem. */
  isStandard?(name: string): boolean;
  /** What the source says of the import on a line. Without a verdict it is lazy in a function, and eager elsewhere. */
  importKind?(statement: ImportStatement): ImportKind | undefined;
  /** Without it, a change to a file's imports counts as one to all who import the file. */
  imports?: ImportRules;
  /** Without it, no symbol is said to be unused for certain. */
  usage?: UsageRules;
  traces?: TraceReader;
}

/** What the manifest of one of the product's packages says. Targets are as written. */
export interface PackageSaid {
  name?: string;
  description?: string;
  /** It is not meant to be published, so nothing outside the repository imports it. */
  isPrivate: boolean;
  commands?: [name: string, target: string][];
  scripts?: [name: string, command: string][];
  /** Each subpath, with the files that it may lead to. */
  exports?: [subpath: string, targets: string[]][];
  /** What a host loads by name, such as a pytest plugin. */
  plugins?: [name: string, target: string][];
}

export interface PackageFacts extends PackageSaid {
  commands: NonNullable<PackageSaid['commands']>;
  /** The root is `.`. */
  folder: string;
  manifest: string;
}

/** A place where the outside starts the product's code. */
export interface Entry {
  /** Of a file or symbol. */
  id: string;
  kind: EntryKind;
  /** The command, the route, or whatever else makes it one. */
  label: string;
  line: number;
}

export interface Program {
  /** `AS_PROGRAM`, unless there is more to say. */
  label: string;
  /** Where in the source it starts. */
  offset?: number;
  /** The qualified name of the function that starts it. */
  symbol?: string;
}

export const AS_PROGRAM = 'run as a program';
/** For a file that servers and bundlers find by a conventional name. */
export const BY_NAME = 'by its name';

export type ImportKind = Cycle['kind'];

export interface ImportStatement {
  lines: readonly string[];
  line: number;
  /** All that the file uses from the imported one are interfaces and type aliases. */
  namesOnlyTypes: boolean;
}

/** The ways in which a symbol gets used without an edge. */
export interface UsageRules {
  /** The language or its runtime calls it without naming it. Such a symbol is never reported. */
  runsUnnamed(node: GraphNode): boolean;
  /** No other file can name it, so a namesake elsewhere is no doubt. */
  isLocal(node: GraphNode): boolean;
  /** Tells whether code outside the repository may use a symbol. It errs towards yes. */
  publicApi(repository: PublicFacts): Promise<(node: GraphNode) => boolean> | ((node: GraphNode) => boolean);
  /** A line above a definition that may hand it to a framework: a decorator, annotation or attribute. */
  registering: RegExp;
  /** The bases that a class's signature names, but for those that call nothing on their heirs. */
  basesIn?(signature: string): string[];
  /** A base from a library may find its heirs by itself, and not only call their methods. */
  basesFindHeirs?: boolean;
  /** Any other reason, as a phrase: `a framework may read it`. `firstLine` is that of the definition. */
  doubt?(node: GraphNode, firstLine: string): string | undefined;
}

/** What a language may ask about the repository, to tell its public API. */
export interface PublicFacts {
  /** Of this language alone, as `fronts` are. */
  packages: readonly PackageFacts[];
  /** The files of the entry points of the kind `export`. */
  fronts: readonly string[];
  hasFile(path: string): boolean;
  /** The product's files that a file imports, each with the text of the lines that do. */
  importsOf(path: string): Promise<{ to: string; lines: string[] }[]>;
}

/** Whether a path lies in the folder of a package. */
export function isInPackage(path: string, { folder }: Pick<PackageFacts, 'folder'>): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** The innermost of these packages around a path. */
export function packageAround(path: string, packages: readonly PackageFacts[]): PackageFacts | undefined {
  return packages.filter((each) => isInPackage(path, each)).sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** The names in the list of bases that the first group of `list` finds, without their type arguments. */
export function basesListedIn(signature: string, list: RegExp): string[] {
  let text = signature;
  for (let before = ''; before !== text;) [before, text] = [text, text.replace(/<[^<>]*>|\[[^[\]]*\]/g, '')];
  return (list.exec(text)?.[1] ?? '')
    .split(/,|\bimplements\b/)
    .map((base) => base.trim())
    .filter((base) => base !== '' && !base.includes('=') && !/^(?:\w+\.)?\w*(?:Exception|Error)$/.test(base));
}

export interface ImportRules {
  /** Matches each statement that binds names, and none whose form shows that it is there for its effect or passes names on. */
  statement: RegExp;
  /** The name that an imported item binds, where that is not its last word. */
  nameOf?(item: string): string;
  /** Matches an item that brings in names which it does not spell. */
  opensScope?: RegExp;
  /** Other files can take the names from this one all the same. */
  areVisible?: boolean;
  /** An import runs its module, in the order written. */
  runCode?: boolean;
}
