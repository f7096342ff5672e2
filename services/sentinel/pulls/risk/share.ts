/** `no file`, `the file`, `all 3 files` or `2 of 3 files`. */
export function shareOf(count: number, total: number, noun: string): string {
  if (count === 0) return `no ${noun}`;
  if (count < total) return `${count} of ${total} ${noun}s`;
  return total === 1 ? `the ${noun}` : `${total === 2 ? 'both' : `all ${total}`} ${noun}s`;
}
