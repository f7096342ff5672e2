/** A text without parts that make no difference to its tree. The parser pays for each character and each comment. */
export class SqueezedText {
  readonly text: string;
  /** How far each character that is left has moved. */
  private readonly shifts: Int32Array;

  constructor(whole: string, spare: RegExp) {
    const shifts = (this.shifts = new Int32Array(whole.length + 1));
    let text = '';
    let done = 0;
    spare.lastIndex = 0;
    for (let match = spare.exec(whole); match; match = spare.exec(whole)) {
      const start = text.length;
      text += whole.slice(done, match.index);
      shifts.fill(done - start, start, text.length);
      done = spare.lastIndex;
    }
    shifts.fill(done - text.length, text.length);
    this.text = text + whole.slice(done);
  }

  /** Where a character stands in the whole text. */
  offsetOf(index: number): number {
    return index + this.shifts[index]!;
  }
}
