import type { AuthorView } from '../../contracts/operations/history/views.ts';
import { compareText } from '../collections.ts';
import type { Author, Commit } from './model.ts';

/** Who made these commits. Much and recent work comes first. */
export function authorsOf(commits: Iterable<Commit>): AuthorView[] {
  const tallies = new Map<Author, { count: number; weight: number; time: number }>();
  for (const { author, weight, time } of commits) {
    const tally = tallies.get(author) ?? { count: 0, weight: 0, time };
    tallies.set(author, { count: tally.count + 1, weight: tally.weight + weight, time: Math.max(tally.time, time) });
  }
  return [...tallies]
    .sort(([a, x], [b, y]) => y.weight - x.weight || compareText(a.name, b.name))
    .map(([author, { count, time }]) => ({ ...author, commits: count, last: dayOf(time) }));
}

/** `2024-05-31`, in UTC. */
export function dayOf(time: number): string {
  return new Date(time * 1000).toJSON()?.slice(0, 10) ?? 'unknown';
}
