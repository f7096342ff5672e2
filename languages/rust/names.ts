// The specifiers that the extractor writes and the module rules read. Any other specifier is the name of a crate.

export const ECOSYSTEM = 'rust';
export const STANDARD_CRATES = /^(?:std|core|alloc|proc_macro|test)$/;

/** The file itself. */
export const THIS_FILE = 'self';
/** The modules that declare this file, which hold `super` and `crate`. */
export const PARENTS = '(parents)';
/** The root that the file's path suggests, for a file that no module declares. */
export const LIKELY_ROOT = '(root)';
/** It has a member for each crate that the file may name. */
export const CRATES = '(crates)';

/** These are followed by a path from the file, through its inline modules: `mod a/b`. */
export const CHILD = 'mod ';
export const CHILD_AT_PATH = 'path ';
export const INLINE = 'inline ';
/** Followed by the macro's name, and in a specifier by the crate that it is taken from. */
export const MACRO = 'macro ';

/** The first line of the standard library's stub. */
export const STUB_MARK = '#![stub]';
export const CONSTRUCTOR = '<new>';
export const CALL_MEMBER = '<call>';
