// A framework says where code that uses it touches the outside. It is a short object in a file of its own, listed in
// http/index.ts or data/index.ts:
//
//     export const nats: Framework = {
//       calls: [
//         {
//           names: ['publish'],
//           origin: /^nats\.connect\(\)\.publish$/,
//           find: (call) =>
//             literalsOf(call.argument(0, 'subject')).map((name) => ({ edge: 'PROVIDES', type: 'Topic', name })),
//         },
//       ],
//     };
//
// values.ts describes values and origins. Rules must be pure. To test one, give `linkFiles` of ../testing/link.ts
// some files and read its `edges`.
import type { KEY_EDGE_TYPES, KeyType } from '../../contracts/graph.ts';
import type { Call, Definition, Outside, Place, Value } from './values.ts';

export interface Framework {
  calls?: readonly CallRule[];
  reads?: readonly ReadRule[];
  decorators?: readonly DecoratorRule[];
  classes?: readonly ClassRule[];
  files?: readonly FileRule[];
  /**
   * Whether a string argument could be one of this framework's keys. A call of one of the repository's own functions
   * with such an argument is followed into that function, three deep: a rule that finds nothing there while the
   * parameters are holes, and something once they are filled in, has found it at the caller. Keep this narrow, since
   * every string argument in every file is put to it. A call whose name is in some rule's `names`, or that is given
   * a constant in capitals, is followed anyway.
   */
  mayBeKey?: RegExp;
}

/**
 * It becomes an edge to `keyId(type, name)`. Findings with the same ends share one edge, whose `detail` is a JSON
 * array with one `{ line, ...detail }` for each, so whoever reads an edge makes a contact of each entry.
 */
export interface Finding extends Partial<Place> {
  edge: (typeof KEY_EDGE_TYPES)[number];
  type: KeyType;
  name: string;
  /** It must not hold a line of another file. */
  detail?: object;
}

interface Rule {
  /** Nothing is evaluated where none of these names is written, which keeps other code free of cost. */
  names: readonly string[];
  origin: RegExp;
}

/** `names` are last names of the callee: for a renamed import the original, and for a default import the specifier. */
export interface CallRule extends Rule {
  /** A finding is at the call, unless it says otherwise. */
  find(call: Call, callee: Outside): Finding[];
}

/** `object.KEY`, `object[key]` and `const { KEY } = object`. `names` and `origin` are those of the object. */
export interface ReadRule extends Rule {
  /** `fallback` is what follows in `object.KEY ?? fallback`, `||` or `or`. */
  find(key: Value, fallback: Value, object: Outside): Finding[];
}

/** On a class, function, method, field or parameter. `names` and `origin` are those of the decorator's callee. */
export interface DecoratorRule extends Rule {
  /** A finding runs from the target's node, at the decorator's line. `owner` is a member's class. */
  find(decorator: Call, target: Definition, owner: Definition | undefined, callee: Outside): Finding[];
}

/** A class with an outside base that `origin` matches, in a file where one of `names` is written anywhere. */
export interface ClassRule extends Rule {
  /** A finding runs from the class. */
  find(definition: Definition, base: Outside): Finding[];
}

/** For what a file's path or its exports mean. It applies where `path` or `text` matches, or a name is written. */
export interface FileRule {
  /** Specifiers of imports count as names. */
  names?: readonly string[];
  path?: RegExp;
  /** It is put to every name and string in every file, so it must fail at their first characters. */
  text?: RegExp;
  /** A finding is at the first line of the file, unless it says otherwise. */
  find(file: CodeFile): Finding[];
}

export interface CodeFile {
  readonly path: string;
  /** The module's export, or nothing. */
  exported(name: string): Value;
  /** Where the module-level symbol with this name is declared. */
  placeOf(name: string): Place;
  /** Every call that is written in it, or those with one of these last names. */
  calls(names?: readonly string[]): Call[];
  /** What importing this specifier from here would give. */
  module(specifier: string): Value;
  /** Whether the repository has this file. */
  has(path: string): boolean;
}

/**
 * Reads a file that is no code: OpenAPI, SQL, Compose and the like. It runs in the parser, on text whose secrets are
 * masked, and its result is cached by the file's content and name. Each finding becomes an edge from the file.
 */
export interface DocumentReader {
  /** Tested against the last part of the path. Every reader that matches is run. */
  fileName: RegExp;
  /** Load a heavy library with `await import()`, after a cheap look at the text. What it throws is the file's problem. */
  read(text: string, fileName: string): Finding[] | Promise<Finding[]>;
}
