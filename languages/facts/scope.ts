import { MEANINGS, type Expression, type Kind, type Meaning } from './model.ts';
import type { OutlineSymbol } from '../../contracts/parsing.ts';

/** A declaration while its file is being read. `Kind` says what its fields hold. */
export interface Declaration {
  readonly index: number;
  kind: Kind;
  flags: number;
  name: string;
  /** Its graph node. Locals and parameters have none. */
  symbol: OutlineSymbol | undefined;
  next: Declaration | undefined;
  type: Expression;
  value: Expression;
  parameters: Declaration[] | undefined;
  typeParameters: Declaration[] | undefined;
  /** Any kind may have members: JavaScript assigns them to functions and variables too. */
  members: Declaration[] | undefined;
  bases: Expression[] | undefined;
  /** Where an override is reported. Only members need it. */
  line: number;
}

/** A lexical scope. Names are looked up once the whole file is read, so hoisting needs no pass of its own. */
export class Scope {
  private bindings: Map<string, { first: Declaration; last: Declaration; meanings: number }> | undefined;
  /** What `open` was given. */
  opened: Expression[] | undefined;

  constructor(readonly parent?: Scope) {}

  /** Lets names that the file does not bind be members of this module or class. Earlier ones win. */
  open(source: Expression): void {
    (this.opened ??= []).push(source);
  }

  bind(declaration: Declaration): void {
    const meanings = MEANINGS[declaration.kind];
    const binding = (this.bindings ??= new Map()).get(declaration.name);
    if (!binding) {
      this.bindings.set(declaration.name, { first: declaration, last: declaration, meanings });
      return;
    }
    binding.last.next = declaration;
    binding.last = declaration;
    binding.meanings |= meanings;
  }

  /** The first declaration of a name in this very scope. */
  own(name: string): Declaration | undefined {
    return this.bindings?.get(name)?.first;
  }

  /** The first declaration of a name in the nearest scope that gives it one of these meanings. */
  find(name: string, meanings: Meaning): Declaration | undefined {
    const binding = this.bindings?.get(name);
    return binding && binding.meanings & meanings ? binding.first : this.parent?.find(name, meanings);
  }

  names(): Iterable<string> {
    return this.bindings?.keys() ?? [];
  }
}
