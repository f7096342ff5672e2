import type { Extraction } from '../contracts/parsing.ts';
import type { Conventions } from './conventions.ts';

/**
 * What every language tells about itself. All of it is loaded at each start, so it holds only patterns and names.
 * Its parser, rules and conventions load when a file needs them.
 */
export interface LanguageTraits {
  /** Extension, with its dot, to the name that answers and filters use. */
  extensions: Readonly<Record<string, string>>;
  /** Roughly how fast one core reads it, to judge how many are worth starting. */
  bytesPerSecond: number;
  loadExtractor(): Promise<Extractor>;
  loadConventions?(): Promise<Conventions>;

  /** Paths to hand to a test runner, besides names such as `x_test.ext` and what lies in `tests/`. */
  testFile?: RegExp;
  /** Paths that only serve tests. */
  testSupport?: RegExp;
  /** Paths that are named or placed like tests, and hold none to run. */
  testHelper?: RegExp;
  /** The product's own files that are named like tests. */
  testNamesake?: RegExp;
  /** Tests may lie in the product's own files. */
  hasInlineTests?: boolean;
  /** Its runners take no file for its folder alone. */
  findsTestsByName?: boolean;
  /** A folder called `test` inside a package, such as `django/test/`, is a library for its users' tests. */
  hasTestLibraries?: boolean;
  /** Finds the folders of a path that only spell a package, such as `com/example/`, and so say nothing of its role. */
  packageFolders?: RegExp;
  generatedFile?: RegExp;
  toolingFile?: RegExp;
  /** Paths that only declare what is defined elsewhere. */
  declarationFile?: RegExp;
  /** The names of the files that mark the root of a package. */
  packageManifest?: RegExp;
  /** The files whose doc says what their folder is for, as paths from it. */
  frontFiles?: readonly string[];

  /**
   * Reads one item of a parameter list, with the groups `name` and `type`, and where they apply `rest`, `optional` and
   * `receiver`. The list is the first parenthesis after the function's name.
   */
  parameter?: RegExp;
  /** A call that does not fit one signature may fit another of the same name. */
  hasOverloads?: boolean;
}

/** A language whose names are resolved. */
export interface Language extends LanguageTraits {
  /** Whether a file of this name could steer module resolution. */
  mayBeManifest(fileName: string): boolean;
  loadManifestReader(): Promise<ManifestReader>;
  loadRules(): Promise<LinkRules>;
  /** What the names of its packages start with, before a colon. */
  ecosystem: string;
  loadPublicationReader(): Promise<PublicationReader>;
}

/** Broken source gives what could be read and a `problem`. Only the extension of `fileName` may matter. */
export type Extractor = (text: string, fileName: string) => Extraction | Promise<Extraction>;

/**
 * Keeps only what module resolution needs, as plain data, because any change to it relinks the whole language.
 * Gives nothing for a file that is no manifest after all, and throws a one-line error for a broken one.
 */
export type ManifestReader = (text: string, fileName: string) => unknown;

/** All that the shared linker needs to know about one language. */
export interface LinkRules {
  modules(tree: TreeView): ModuleResolver;
  /**
   * Declarations of the standard library, by file name, written in the language itself. They carry types through
   * containers and callbacks, and never become nodes.
   */
  stubs: Readonly<Record<string, string>>;
  /** The stub whose exports are in scope everywhere. */
  globalStub: string;
  /** The global types of string literals and of tuples. */
  stringType: string;
  tupleType: string;
  /** Global types that `await` unwraps, each with the position of the argument that it gives. */
  awaitables: Readonly<Record<string, number>>;
  /** Methods that are called in turn to get from an iterable to one element. */
  iteration: readonly string[];
  /** The methods behind `value[key]`, `value()` and instantiation. */
  indexMember: string;
  callMember: string;
  constructorMember: string;
  /** Methods that every function has, and that call it: `f.call(…)`. */
  callingMembers?: readonly string[];
  /** The method that a class attribute's value may have to decide what reading that attribute gives. */
  descriptorMember?: string;
  /** Instances and their class see the same members, and calling a class instantiates it. */
  classesAreObjects: boolean;
  /** A wildcard import brings names into scope, and a later one hides an earlier one. */
  wildcardsEnterScope: boolean;
  /** Whether a wildcard passes this name along, when the module does not list its public names. */
  wildcardCarries(name: string): boolean;
  /**
   * Types meet interfaces by their methods, and embed where others inherit, so the shallowest member wins. Calling a
   * type only converts to it.
   */
  structural?: {
    mayMeet(typePath: string, interfacePath: string, methods: readonly string[]): boolean;
    /** The names of the stubs' interfaces that declare this method, or that embed one which does. */
    standardInterfacesWith(method: string): readonly string[];
    /** The outside types that are another name for one, as `package.Name`. */
    aliases: ReadonlyMap<string, string>;
  };
  /** The repository-wide name of a shared scope, where that is not simply what its files call it. */
  scopeName?(path: string, declared: string): string;
  /** A method that a type lacks may come from one of the file's `EXTENSION_SOURCES`. */
  hasExtensionMethods?: boolean;
  /**
   * Calls are searched for routes, requests and the like only in a file with a name, import or string that matches. It
   * must fail at their first characters.
   */
  contactHint?: RegExp;
  /** Where blocks and traits give types their methods, and modules pass names along by globs. See facts/traits.ts. */
  traits?: {
    /** The global traits that every type has, and whose first argument is what a type dereferences to. */
    rootTrait: string;
    dereferenceTrait: string;
    /** The methods that the language calls by itself. Any other member that is read and not called is a field. */
    impliedMethods: readonly string[];
    /** The global type that behaves like the generic outside type of this name. */
    standIn(name: string): string | undefined;
  };
  /** Where a type is only what it is declared to be, and a call chooses among the overloads of all ancestors. */
  nominal?: {
    /** The global type that every class extends. */
    rootType: string;
    /** A field and a method may have one name. */
    methodsStandApart: boolean;
    /** An overload that fits hides those of the classes further up, even better ones. */
    nearestClassWins?: boolean;
    /** The member of a type that declares conversions of its own. */
    conversionMember?: string;
    /** The global types that nothing extends, each with all others that it converts to. */
    conversions: Readonly<Record<string, readonly string[]>>;
  };
}

/**
 * The repository as module rules may see it. The linker records each question about it, to know what to relink
 * when files come and go, so rules must not cache what they learn from them. What follows from manifests alone may be
 * cached.
 */
export interface TreeView {
  hasFile(path: string): boolean;
  hasFolder(path: string): boolean;
  /** Whether some file adds to this shared scope, or to one whose name goes on from it after a dot. */
  hasScope(name: string): boolean;
  /** This language's manifests, by path, in path order. */
  manifests: ReadonlyMap<string, unknown>;
}

export interface ModuleResolver {
  /** Gives nothing for a specifier that should lead into the repository but does not. */
  resolve(importer: string, specifier: string): ModuleTarget | undefined;
  /** The module that `name` reaches inside a package. Outside the repository, only one that has a stub. */
  submodule?(parent: ModuleTarget, name: string): ModuleTarget | undefined;
  /** The modules whose exports a framework passes to code in this file without an import, nearest first. */
  providers?(path: string): ModuleTarget[];
  /** Of the files that add one name to a shared scope, the nearest win. Nothing hides a file from this viewer. */
  distance?(viewer: string, path: string, declaredScope: string): number | undefined;
}

export type ModuleTarget =
  /** `declarations` is a file beside it that adds types, and is asked for the names that it lacks. */
  | { kind: 'file'; path: string; declarations?: string }
  /** An image, style sheet or the like that is not indexed. */
  | { kind: 'asset' }
  /** A package without a file of its own. */
  | { kind: 'folder'; path: string }
  /**
   * `name` starts with its ecosystem: `npm:react`, `node:fs`, `python:os`. So does `module`, which is the very module
   * within it: `npm:react/jsx-runtime`. The standard library has none, since no repository publishes it.
   */
  | { kind: 'package'; name: string; stub?: string; module?: string }
  | ScopeTarget;

/** A package or namespace that several files add to. */
export interface ScopeTarget {
  kind: 'scope';
  name: string;
  /** Who is looking, for `distance`. Importers that see the same share one text, and so their answers. */
  viewer?: string;
  /** The outside package of the same name, which is asked for what the repository lacks. */
  beyond?: ModuleTarget & { kind: 'package' };
  /** It is imported for what its files do on loading, so the import leads to all of them. */
  isRun?: boolean;
}

/** The packages that a repository offers to others. `repositoryName` helps where no manifest names one. */
export type PublicationReader = (
  repository: { manifests: TreeView['manifests']; paths: readonly string[]; scopesOf(path: string): readonly string[] },
  repositoryName: string,
) => Publication[];

/** A module, with all below it, that other repositories can import. */
export interface Publication {
  /** With its ecosystem: `npm:@shop/core`, `python:yaml`, or `python:shop.billing` in a namespace package. */
  module: string;
  /** The name that it is installed by. */
  distribution: string;
  /** Its manifest, or else its own first file. */
  path: string;
  /** Why imports of that name elsewhere may not mean it. */
  doubt?: string;
  /** An import that leads to it from within the repository. A submodule's name goes after the specifier. */
  importer: string;
  specifier: string;
}
