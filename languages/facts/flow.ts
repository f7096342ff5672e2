import type { FactsBuilder } from './builder.ts';
import type { Expression } from './model.ts';

/**
 * What assignments and conditions have shown at one point of a function body. A key is a name or a dotted path, such
 * as `node` or `self.parent`.
 */
export class Flow {
  /** Set after a return, throw, break or continue: nothing flows on from here. */
  ended = false;
  // Most branches learn nothing, so a fork shares its map until one side writes.
  private isShared = false;

  constructor(private known = new Map<string, Expression>()) {}

  get isEmpty(): boolean {
    return this.known.size === 0;
  }

  get(key: string): Expression | undefined {
    return this.known.get(key);
  }

  /** A condition told more about the value. */
  narrow(key: string, value: Expression): void {
    this.writable().set(key, value);
  }

  /** The key has a new value, or an unknown one. What was known about its members no longer holds. */
  assign(key: string, value: Expression | undefined): void {
    if (value === undefined && this.isEmpty) return;
    const known = this.writable();
    known.delete(key);
    for (const other of known.keys()) if (other[key.length] === '.' && other.startsWith(key)) known.delete(other);
    if (value !== undefined) known.set(key, value);
  }

  fork(): Flow {
    const fork = new Flow(this.known);
    fork.ended = this.ended;
    fork.isShared = this.isShared = true;
    return fork;
  }

  /** Where branches meet. A key that one of them knows nothing about is forgotten. */
  static join(branches: readonly Flow[], facts: FactsBuilder): Flow {
    const live = branches.filter((branch) => !branch.ended);
    const first = live[0] ?? branches[0]!;
    if (live.every((branch) => branch.known === first.known)) return first.fork();
    const joined = new Flow();
    for (const key of first.known.keys()) {
      const values = live.map((branch) => branch.known.get(key));
      if (values.every((value) => value !== undefined)) joined.known.set(key, facts.union(values));
    }
    return joined;
  }

  private writable(): Map<string, Expression> {
    if (this.isShared) this.known = new Map(this.known);
    this.isShared = false;
    return this.known;
  }
}
