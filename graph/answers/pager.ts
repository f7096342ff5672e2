import { DEFAULT_BUDGET, type Page } from '../../contracts/operations/answer.ts';

/** Cuts one page from a list, by the size of the text that it renders to. */
export class Pager {
  readonly budget: number;
  readonly offset: number;

  constructor({ budget = DEFAULT_BUDGET, offset = 0 }: { budget?: number; offset?: number }) {
    this.budget = budget;
    this.offset = offset;
  }

  /** The items that could be on this page when each takes about so many bytes. Only they are worth any work. */
  window<Item>(items: readonly Item[], bytesEach = 40): Item[] {
    return items.slice(this.offset, this.offset + Math.ceil(this.budget / bytesEach));
  }

  /** The answer with the most items of `window` that fits. It has at least one, so that paging always advances. */
  fit<Item, Output>(
    total: number,
    window: readonly Item[],
    build: (items: Item[], page: Page) => Output,
    render: (output: Output) => string,
  ): Output {
    const { offset, budget } = this;
    const withCount = (count: number): Output => {
      const more = count > 0 && offset + count < total;
      return build(window.slice(0, count), { total, offset, count, ...(more && { next_offset: offset + count }) });
    };
    const fits = (output: Output): boolean => Buffer.byteLength(render(output)) <= budget;

    const whole = withCount(window.length);
    if (window.length <= 1 || fits(whole)) return whole;
    let [low, high] = [1, window.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (fits(withCount(middle))) low = middle;
      else high = middle - 1;
    }
    return withCount(low);
  }
}
