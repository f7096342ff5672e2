/** The latest commits, oldest first and without a gap. Each has the commit that it followed, and the files that it wrote. */
export type Trail = { after: string; paths: string[] }[];

/** A reader that patches its cache reads all that these files hold, while its callers wait. */
const MOST_PATHS = 200;
const MOST_COMMITS = 20;

/** It forgets the oldest commits first. After a commit that is too large by itself, it is empty. */
export function extended(trail: Trail, after: string, paths: string[]): Trail {
  const longer = [...trail, { after, paths }].slice(-MOST_COMMITS);
  while (pathsOf(longer).length > MOST_PATHS) longer.shift();
  return longer;
}

/** The files that were written since a commit, or nothing when the trail does not reach back to it. */
export function writtenSince(trail: Trail, commit: string): string[] | undefined {
  const start = trail.findIndex(({ after }) => after === commit);
  return start < 0 ? undefined : pathsOf(trail.slice(start));
}

function pathsOf(trail: Trail): string[] {
  return [...new Set(trail.flatMap(({ paths }) => paths))];
}
