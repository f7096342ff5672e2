// Names that no Java source can spell, or would choose.
export const CONSTRUCTOR = '<init>';
export const FUNCTIONAL_METHOD = '<lambda>';
export const ARRAY = '$Array';
export const UNNAMED_PACKAGE = '<unnamed>';
/** The package of the stubs, which offer their classes as exports. */
export const STUB_PACKAGE = '$stub';
/** Ends the specifier of a package whose classes are all in scope. */
export const WHOLE_PACKAGE = '.*';

/** Most of `javax` belongs to Java EE, which is a library like any other. */
const STANDARD =
  /^(?:java|jdk|sun|com\.sun|org\.w3c\.dom|org\.xml\.sax|javax\.(?:crypto|imageio|lang|management|naming|net|script|security|sql|swing|tools|xml))(?:\.|$)/;

export function isStandardPackage(name: string): boolean {
  return STANDARD.test(name);
}
