import { posix } from 'node:path';
import { wholePathTest, type PathTest } from '../contracts/globs.ts';

/** Reads the globs of `codeatlas.yaml`. One that matches a folder matches all that is in it. */
export function matcherOf(globs: readonly string[]): PathTest {
  return wholePathTest(globs.map((glob) => `${fromRoot(glob)}/**`));
}

/** Gives the outermost folder or file around a path that a glob names: `services/pay` for `services/*`. */
export function partsOf(globs: readonly string[]): (path: string) => string | undefined {
  const matches = wholePathTest(globs.map((glob) => fromRoot(glob).replace(/\/\*\*$/, '')));
  return (path) => {
    const steps = path.split('/');
    return steps.map((_, index) => steps.slice(0, index + 1).join('/')).find((part) => matches(part));
  };
}

/** The path that all of a glob's matches start with. It is empty when they may be anywhere. */
export function baseOf(glob: string): string {
  return fromRoot(glob).replace(/(?:^|\/)[^/]*[*?[{\\][^]*/, '');
}

/** A bare wildcard such as `*.test.ts` applies at any depth, and everything else starts at the root. */
function fromRoot(pattern: string): string {
  if (pattern.includes('*') && !pattern.includes('/')) return `**/${pattern}`;
  return posix.join('/', pattern).replace(/^\/|\/$/g, '') || '**';
}
