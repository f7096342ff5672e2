import type { Expression } from '../../facts/model.ts';
import type { Declaration, SourceFile } from '../../linker/source-file.ts';
import { UNKNOWN_VALUE, type Structure, type Value } from '../values.ts';

/** How far one question may lead, and how much it may ask on the way. Past these, a value is unknown. */
const DEEPEST = 60;
const MOST_STEPS = 5000;

/** The linking of one file. Nothing is remembered beyond it, so no file's result depends on those before. */
export class Session {
  readonly root: Frame = new Frame(this);
  private depth = 0;
  private steps = 0;

  constructor(readonly file: SourceFile) {}

  beginQuestion(): void {
    this.depth = 0;
    this.file.program.memo.beginSite();
  }

  step(work: () => Value): Value {
    // A rule may ask many questions, and each has the whole budget.
    if (!this.depth) this.steps = 0;
    if (this.depth >= DEEPEST || ++this.steps > MOST_STEPS) return UNKNOWN_VALUE;
    this.depth++;
    const value = work();
    this.depth--;
    return value;
  }
}

/** What the parameters and `this` hold during one call. In the root frame, parameters are holes. */
export class Frame {
  private readonly values = new Map<Declaration, Value>();

  constructor(
    readonly session: Session,
    private readonly outer?: Frame,
    private readonly passed?: ReadonlyMap<Declaration | Expression, () => Value>,
    readonly self: Structure | undefined = outer?.self,
  ) {}

  /** For a parameter, or for the `Element` expression of a loop. */
  argumentFor(parameter: Declaration | Expression): Value | undefined {
    return this.passed?.get(parameter)?.() ?? this.outer?.argumentFor(parameter);
  }

  /** A declaration that leads back to itself is unknown there. */
  remember(declaration: Declaration, work: () => Value): Value {
    let value = this.values.get(declaration);
    if (value) return value;
    this.values.set(declaration, UNKNOWN_VALUE);
    try {
      value = this.session.step(work);
      return value;
    } finally {
      if (value) this.values.set(declaration, value);
      else this.values.delete(declaration);
    }
  }
}
