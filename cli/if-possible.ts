/** For a cache: one that cannot be read or written costs time or a repetition, and no answer. */
export function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
