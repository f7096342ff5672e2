/** What a go.mod or go.work says about where packages are. Folders are relative to the file. */
export interface Manifest {
  /** Only in a go.mod. */
  module?: string;
  /** The modules of a workspace. */
  uses: string[];
  /** Modules that a folder stands in for. */
  replaces: [module: string, folder: string][];
}

export function readManifest(text: string, fileName: string): Manifest {
  const manifest: Manifest = { uses: [], replaces: [] };
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const tokens = line.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|(?:(?!\/\/)[^\s()])+/g) ?? [];
    const words = tokens
      .filter((word) => !word.startsWith('//'))
      .map((word) => word.replace(/^["`]|["`]$/g, '').replace(/\\+/g, '/'));
    if (words[1] === '(' || words[0] === ')') {
      block = words.at(-1) === ')' ? undefined : words[0];
      continue;
    }
    const [verb, subject, ...rest] = block ? [block, ...words] : words;
    if (subject === undefined) continue;
    if (verb === 'module') manifest.module = subject;
    else if (verb === 'use') manifest.uses.push(subject);
    else if (verb === 'replace' && /^\.\.?(?:\/|$)/.test(rest.at(-1) ?? ''))
      manifest.replaces.push([subject, rest.at(-1)!]);
  }
  // An empty go.mod is the usual way to keep a folder out of the module around it.
  if (fileName === 'go.mod' && manifest.module === undefined && /^[^\S\n]*require\b/m.test(text)) {
    throw new Error('go.mod has no module line');
  }
  return manifest;
}
