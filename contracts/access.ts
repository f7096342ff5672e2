export const LEVELS = ['none', 'metadata', 'code'] as const;
export type Level = (typeof LEVELS)[number];

export const EVERY_REPOSITORY = '*';

/** What a caller may see. It is plain data, so it crosses the bus. */
export interface Access {
  /** One list for each of the caller's teams. */
  grants: Grant[][];
  denies: Deny[];
}

/** `repo` is a repository's name in lower case, or the start of names and then `*`. */
export interface Grant {
  repo: string;
  level: Level;
}

export interface Deny {
  /** As in a grant. */
  repo: string;
  /** A line of a .gitignore file. */
  glob: string;
}

/** Within a team the most specific grant counts, and among teams the highest. */
export function levelOf({ grants }: Access, repository: string): Level {
  const specificity = ({ repo }: Grant): number => (repo.endsWith('*') ? repo.length : Number.MAX_SAFE_INTEGER);
  const levels = grants.map(
    (ofTeam) =>
      ofTeam.filter(({ repo }) => covers(repo, repository)).sort((a, b) => specificity(b) - specificity(a))[0]?.level,
  );
  return LEVELS.findLast((level) => levels.includes(level)) ?? 'none';
}

/** Sorted, and each once. */
export function deniedGlobs({ denies }: Access, repository: string): string[] {
  return [...new Set(denies.filter(({ repo }) => covers(repo, repository)).map(({ glob }) => glob))].sort();
}

/** Whether it shows all code, also of repositories that are yet to be added. */
export function hidesNothing({ grants, denies }: Access): boolean {
  const isWhole = (ofTeam: Grant[]): boolean =>
    ofTeam.some(({ repo }) => repo === EVERY_REPOSITORY) && ofTeam.every(({ level }) => level === 'code');
  return denies.length === 0 && grants.some(isWhole);
}

function covers(pattern: string, repository: string): boolean {
  const name = repository.toLowerCase();
  return pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}
