import { posix } from 'node:path';
import picomatch from 'picomatch';

export type PathTest = (path: string) => boolean;

/** Reads the globs of `codeatlas.yaml`. One that matches a folder matches all that is in it. */
export function matcherOf(globs: readonly string[]): PathTest {
  const matches = picomatch(
    globs.map(fromRoot).flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true, windows: false },
  );
  return (path) => matches(path);
}

/** The path that all of a glob's matches start with. It is empty when they may be anywhere. */
export function baseOf(glob: string): string {
  return picomatch.scan(fromRoot(glob), { unescape: true }).base;
}

/** A bare wildcard such as `*.test.ts` applies at any depth, and everything else starts at the root. */
function fromRoot(pattern: string): string {
  if (pattern.includes('*') && !pattern.includes('/')) return `**/${pattern}`;
  return posix.join('/', pattern).replace(/^\/|\/$/g, '') || '**';
}
