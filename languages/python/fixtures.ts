import { Flag, Kind, Op, SiteKind, UNKNOWN, type Expression } from '../facts/model.ts';
import type { Declaration } from '../facts/scope.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import type { Definition } from './definitions.ts';
import type { Frame } from './frame.ts';
import { addMember } from './names.ts';
import { lastNameOf } from './syntax.ts';

// Pytest passes fixtures by parameter name. Each one is exported, or made a member of its class, under a name that no
// code can spell, so that a parameter can ask for it like for any other.

/** Offers what a fixture gives under its name. Uses of that lead to the fixture's own symbol. */
export function offerFixture(frame: Frame, definition: Definition, fixture: Declaration, gives: Expression): void {
  const renamed = /\bname\s*=\s*["'](\w+)/.exec(decoratorText(frame, definition, 'fixture'))?.[1];
  const offered = frame.facts.declare(Kind.Variable, keyOf(renamed ?? definition.name));
  offered.symbol = fixture.symbol;
  offered.value = gives;
  offered.flags = Flag.Private;
  if (frame.kind === 'class') addMember(frame.enclosingClass!.declaration, offered);
  else if (frame.kind === 'module') frame.facts.addExport(offered.name, frame.facts.declared(offered));
}

/** Binds the parameters of a test or fixture, and the names in its `usefixtures`, to fixtures. */
export function requestFixtures(frame: Frame, definition: Definition, parameters: readonly Declaration[]): void {
  const { facts, enclosingClass } = frame;
  const request = (name: string): Expression => {
    const owner = enclosingClass && facts.receiver(Op.This, enclosingClass.declaration);
    const value = facts.provided(keyOf(name), owner ?? UNKNOWN);
    frame.addSite(SiteKind.Reference, childOfType(definition.node, 'parameters') ?? definition.node, value);
    return value;
  };
  const given = new Set(decoratorText(frame, definition, 'parametrize').match(/\w+/g));
  for (const parameter of parameters) {
    // A fixture that asks for its own name means one further out, which is not told apart here.
    const isRequest = parameter.name !== definition.name && !given.has(parameter.name);
    if (!isRequest || parameter.flags & (Flag.Receiver | Flag.Optional | Flag.Rest)) continue;
    parameter.flags &= ~Flag.Open;
    parameter.value = request(parameter.name);
  }
  for (const [, name] of decoratorText(frame, definition, 'usefixtures').matchAll(/["'](\w+)["']/g)) request(name!);
}

function keyOf(name: string): string {
  return `fixture ${name}`;
}

/** Of `parametrize`, only the names that it lists. */
function decoratorText({ text }: Frame, { decorators }: Definition, name: string): string {
  return decorators
    .filter((decorator) => decorator.type === 'call' && lastNameOf(text, decorator) === name)
    .map((call) => textOf(text, name === 'parametrize' ? (call.children[1] ?? call) : call))
    .join(' ');
}
