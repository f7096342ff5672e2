/** How far one question may lead through other expressions. It keeps the linker well inside the stack. */
const DEEPEST = 300;

/** Abandons the current site, which then counts as unresolved. */
export const TOO_DEEP = new Error('an expression leads too far');

enum State {
  Empty,
  Running,
  Settled,
  /** The value rests on a cycle that was cut, so it depends on where the cycle was entered. */
  Provisional,
}

type Read = number | Cell<unknown>;

/** The place of one remembered answer. */
export class Cell<Value> {
  state = State.Empty;
  value: Value | undefined = undefined;
  /** The dependency keys and the other cells that the value came from. */
  reads: readonly Read[] | undefined = undefined;
  height = 0;
  computedInTurn = 0;
  collectedInTurn = 0;
}

/**
 * Remembers answers across files, and what each one read. A file must link the same whichever files came before it,
 * or an update would differ from a fresh index. So an answer that cut a cycle lasts only for one file's turn, and a
 * remembered answer counts against the depth limit just as working it out again would.
 */
export class Memo {
  private turn = 0;
  private reads: Read[] = [];
  private isProvisional = false;
  private depth = 0;
  private peak = 0;

  beginTurn(): void {
    this.turn++;
    this.reads = [];
  }

  beginSite(): void {
    this.depth = this.peak = 0;
  }

  depend(key: number): void {
    this.reads.push(key);
  }

  descend(): void {
    this.reach(++this.depth);
  }

  ascend(): void {
    this.depth--;
  }

  /** `compute(subject)`, worked out once. A question that leads back to itself gets `onCycle` there. */
  get<Subject, Value>(
    cell: Cell<Value>,
    compute: (subject: Subject) => Value,
    subject: Subject,
    onCycle: Value,
  ): Value {
    if (cell.state === State.Running) {
      this.isProvisional = true;
      return onCycle;
    }
    const isCurrent = cell.state === State.Provisional && cell.computedInTurn === this.turn;
    if (cell.state !== State.Settled && !isCurrent) this.fill(cell, compute, subject);
    if (cell.reads) this.reads.push(cell);
    if (cell.state === State.Provisional) this.isProvisional = true;
    this.reach(this.depth + cell.height);
    return cell.value as Value;
  }

  /** What `work` reads does not count as read by whoever asks. */
  unrecorded<Value>(work: () => Value): Value {
    const { length } = this.reads;
    try {
      return work();
    } finally {
      this.reads.length = length;
    }
  }

  /** Every key that this turn read, itself or through remembered answers. */
  dependencies(): number[] {
    const keys = new Set<number>();
    const pending = this.reads;
    for (let read = pending.pop(); read !== undefined; read = pending.pop()) {
      if (typeof read === 'number') keys.add(read >>> 0);
      else if (read.collectedInTurn !== this.turn) {
        read.collectedInTurn = this.turn;
        for (const further of read.reads ?? []) pending.push(further);
      }
    }
    return [...keys];
  }

  private fill<Subject, Value>(cell: Cell<Value>, compute: (subject: Subject) => Value, subject: Subject): void {
    const { isProvisional, peak, depth } = this;
    const firstRead = this.reads.length;
    this.isProvisional = false;
    this.peak = depth;
    cell.state = State.Running;
    try {
      this.descend();
      cell.value = compute(subject);
      this.ascend();
      cell.state = this.isProvisional ? State.Provisional : State.Settled;
    } finally {
      // What an abandoned question read stays on the list, as the file's own.
      if (cell.state === State.Running) cell.state = State.Empty;
    }
    cell.reads = this.reads.length > firstRead ? this.reads.splice(firstRead) : undefined;
    cell.height = this.peak - depth;
    cell.computedInTurn = this.turn;
    this.isProvisional = isProvisional;
    this.peak = peak;
  }

  private reach(depth: number): void {
    if (depth <= this.peak) return;
    if (depth > DEEPEST) throw TOO_DEEP;
    this.peak = depth;
  }
}
