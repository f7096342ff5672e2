/** Their flag or argument names a file. */
const DOCUMENTS = ['diff', 'list', 'trace'];

/** The command line that gives an operation this input. `fileOf` saves a text, and gives its path. */
export function commandLineOf({ cli: { command, positionals } }, input, fileOf) {
  const wordsOf = (field) => {
    const value = input[field];
    if (DOCUMENTS.includes(field)) return [fileOf(value)];
    return [value].flat().some((each) => typeof each === 'object')
      ? [JSON.stringify(value)]
      : [value].flat().map(String);
  };
  const given = Object.keys(input).filter((field) => input[field] !== undefined);
  const flags = given
    .filter((field) => !positionals.includes(field))
    .flatMap((field) => {
      const flag = field.replaceAll('_', '-');
      if (typeof input[field] === 'boolean') return input[field] ? `--${flag}` : `--no-${flag}`;
      return wordsOf(field).map((word) => `--${flag}=${word}`);
    });
  return [
    ...command.split(' '),
    ...flags,
    '--',
    ...positionals.filter((field) => given.includes(field)).flatMap(wordsOf),
  ];
}
