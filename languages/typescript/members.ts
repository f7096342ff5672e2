// Members that the source has no name for. The extractor and the stubs declare them, and the rules point to them.

export const CALL_MEMBER = '()';
export const INDEX_MEMBER = '[]';
/** A method that gives one element of an iterable. */
export const ELEMENT_MEMBER = '@@element';
/** A method that gives what an iterator returns when it is done. */
export const RESULT_MEMBER = '@@result';
export const CONSTRUCTOR_MEMBER = 'constructor';
