import { posix } from 'node:path';
import { spread } from '../repositories.mjs';

export function browsingInputs(_product, { files, functions }) {
  return {
    list_files: (n) => ({ path: posix.dirname(spread(files, n)) }),
    get_node: (n) => ({ id: spread(functions, n).id }),
    get_source_links: (n) => ({ path: spread(files, n) }),
  };
}
