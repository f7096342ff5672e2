import { parse, TomlError } from 'smol-toml';
import { CodeatlasError } from '../contracts/errors.ts';

/** Throws a one-line error for a broken document. */
export function parseToml(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new CodeatlasError('invalid_input', `${error.message.split('\n', 1)[0]} at line ${error.line}`);
  }
}
