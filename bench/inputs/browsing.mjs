import { posix } from 'node:path';

export function browsingInputs({ fileAt, functionAt, pairAt }) {
  return {
    list_files: (n) => ({ path: posix.dirname(fileAt(n)) }),
    get_node: { input: (n) => ({ id: functionAt(n).id }), mayBeEmpty: true },
    get_source_links: (n) => ({ path: pairAt(n).from }),
  };
}
