import type { CommitLog, LoggedAuthor, LoggedChange } from '../../contracts/history.ts';
import type { Sight } from '../answers/sight.ts';
import type { Author, Commit, FileHistory } from './model.ts';

/** A commit of more files is taken for formatting, a mass move or an import. */
const SWEEPING_FILES = 50;
const HALF_LIFE_SECONDS = 180 * 86_400;
const BOT = /\[bot\]|(?:^|[ _.-])bot$|^(?:dependabot|renovate|greenkeeper|github[ -]actions?|semantic-release)\b/i;

/** One file through all its names, oldest commit first. */
interface Lineage {
  path: number;
  commits: Commit[];
  changes: Commit[];
  formerPaths: number[];
  isDeleted?: boolean;
}

export interface Lineages {
  commits: Map<string, Commit>;
  isCommitted(path: string): boolean;
  fileAt(path: string): FileHistory | undefined;
}

/** Replays a log as if hidden paths had never been in it. */
export function lineagesOf(log: CommitLog, sight: Sight): Lineages {
  const isSeen = log.paths.map((path) => sight.sees(path));
  const visible = log.commits.flatMap((logged) => {
    const all = logged[4];
    const isWhole = all.every(([, path, from = path]) => isSeen[path] && isSeen[from]);
    const changes = isWhole ? all : all.flatMap((change) => seenPart(change, isSeen));
    return changes.length > 0 ? [{ logged, changes, isWhole }] : [];
  });
  // A wrong clock must not make every other commit look old.
  const now = Date.now() / 1000;
  const latest = visible.reduce((time, { logged }) => (logged[1] <= now ? Math.max(time, logged[1]) : time), 0);
  const ignored = new Set(log.ignored);
  const personOf = people(log.authors);
  const commits = visible.map(({ logged: [id, time, written, subject], changes, isWhole }, place): Commit => {
    const { author, isBot } = personOf(written);
    return {
      id,
      place,
      time,
      weight: 0.5 ** (Math.max(0, latest - time) / HALF_LIFE_SECONDS),
      author,
      subject: isWhole && sight.level === 'code' ? subject : undefined,
      fileCount: changes.length,
      noise: ignored.has(id) ? 'ignored' : isBot ? 'bot' : changes.length > SWEEPING_FILES ? 'sweeping' : undefined,
    };
  });

  const lineages = new Map<number, Lineage>();
  for (let place = visible.length; place--;) {
    for (const change of visible[place]!.changes) follow(lineages, change, commits[place]!);
  }
  const byPath = new Map([...lineages].map(([path, lineage]) => [log.paths[path]!, lineage]));
  const files = new Map<string, FileHistory>();
  return {
    commits: new Map(commits.map((commit) => [commit.id, commit])),
    isCommitted(path) {
      const lineage = byPath.get(path);
      return lineage !== undefined && !lineage.isDeleted && log.paths[lineage.path] === path;
    },
    fileAt(path) {
      const lineage = byPath.get(path);
      if (lineage && !files.has(path)) {
        const names = new Set(lineage.formerPaths.toReversed().map((former) => log.paths[former]!));
        files.set(path, {
          commits: lineage.commits.toReversed(),
          changes: lineage.changes.toReversed(),
          heat: lineage.changes.reduce((sum, { weight }) => sum + weight, 0),
          formerPaths: [...names].filter((name) => name !== path),
        });
      }
      return files.get(path);
    },
  };
}

function seenPart(change: LoggedChange, isSeen: readonly boolean[]): LoggedChange[] {
  const [, path, from = path] = change;
  if (isSeen[path]) return [isSeen[from] ? change : ['A', path]];
  return isSeen[from] ? [['D', from]] : [];
}

/** An old name keeps leading to its file, because a branch may still edit it there, until a new file takes the name. */
function follow(lineages: Map<number, Lineage>, [kind, path, from]: LoggedChange, commit: Commit): void {
  let lineage = lineages.get(from ?? path);
  if (!lineage || (kind === 'A' && lineage.path !== path)) {
    lineage = { path: from ?? path, commits: [], changes: [], formerPaths: [] };
  }
  if (from !== undefined && lineage.path !== path) {
    // Two branches moved it to different places.
    if (lineage.path !== from) {
      const { commits, changes, formerPaths } = lineage;
      lineage = { path, commits: [...commits], changes: [...changes], formerPaths: [...formerPaths] };
    }
    lineage.formerPaths.push(from);
    lineage.path = path;
  }
  lineages.set(path, lineage);
  if (lineage.path === path) lineage.isDeleted = kind === 'D';
  if (lineage.commits.at(-1) === commit) return;
  lineage.commits.push(commit);
  const isWork = commit.noise ? commit.noise === 'sweeping' && kind === 'A' : kind !== '=' && kind !== 'D';
  if (isWork) lineage.changes.push(commit);
}

interface Person {
  author: Author;
  isBot: boolean;
}

/**
 * Few mailmaps are complete, so one full name is one person, and so is a nickname at that person's address. Two full
 * names at one address stay apart, since teams share addresses. They go by the address that is asked for first.
 */
function people(authors: readonly LoggedAuthor[]): (author: number) => Person {
  const byName = new Map<string, Person>();
  const byAddress = new Map<string, Person>();
  const byNumber = new Map<number, Person>();
  return (number) => {
    if (!byNumber.has(number)) {
      const { name, email } = authors[number]!;
      const [nameKey, address] = [name, email || name].map((text) => text.normalize().toLowerCase()) as [
        string,
        string,
      ];
      const isFull = name.includes(' ');
      const there = byAddress.get(address);
      const known = isFull ? (byName.get(nameKey) ?? (there?.author.name.includes(' ') ? undefined : there)) : there;
      const person = known ?? { author: { name, email }, isBot: BOT.test(name) || email.includes('[bot]') };
      if (isFull) byName.set(nameKey, person);
      if (isFull && !person.author.name.includes(' ')) person.author.name = name;
      if (!there) byAddress.set(address, person);
      byNumber.set(number, person);
    }
    return byNumber.get(number)!;
  };
}
