/** Turns UTF-16 offsets into line numbers, counted from 1. */
export class Lines {
  private readonly starts: number[] = [0];
  private last = 0;

  constructor(text: string) {
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.starts.push(end + 1);
  }

  at(offset: number): number {
    const { starts } = this;
    // A walk asks mostly about the line that it asked about before.
    if (starts[this.last]! <= offset && offset < (starts[this.last + 1] ?? Infinity)) return this.last + 1;
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    this.last = low;
    return low + 1;
  }
}
