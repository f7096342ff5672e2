import { Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { readValues } from './calls.ts';
import type { Frame } from './frame.ts';
import { lastNameOf, nameIn, type Node } from './syntax.ts';
import { readTypeArguments, readTypeName } from './types.ts';

const SUFFIX = 'Attribute';

/** Notes each attribute among the children as a call that decorates the declaration. */
export function readAttributes(frame: Frame, { children }: Node, declaration: Declaration): void {
  for (const list of children) {
    if (list.type !== 'attribute_list') return;
    for (const attribute of list.children)
      frame.facts.note(Note.Decorator, declaration, readAttribute(frame, attribute));
  }
}

/** `[Audit]` means the class `AuditAttribute`, or else `Audit`. */
export function readAttribute(frame: Frame, { children: [name, ...items] }: Node): Expression {
  if (!name) return UNKNOWN;
  const { facts, text } = frame;
  const written = readTypeName(frame, name, undefined);
  const callee = nameIn(text, lastNameOf(name)).endsWith(SUFFIX)
    ? written
    : readTypeName(frame, name, undefined, SUFFIX);
  const type =
    callee === written
      ? callee
      : frame.shared(`attribute ${callee}`, () => facts.pair(Op.Unqualified, callee, written));
  frame.addSite(SiteKind.TypeReference, name, type);
  readTypeArguments(frame, name);
  const call = facts.call(Op.New, callee);
  facts.setArguments(call, readValues(frame, items, call, facts.generic(Op.Instance, type)));
  facts.addWritten(frame.owner, frame.lineOf(name), call);
  return call;
}

/** The attributes among the children, by their short names. */
export function attributesOf(text: string, { children }: Node): Map<string, Node> {
  const attributes = new Map<string, Node>();
  for (const list of children) {
    if (list.type !== 'attribute_list') break;
    for (const attribute of list.children) {
      const [name] = attribute.children;
      if (name) attributes.set(nameIn(text, lastNameOf(name)).replace(/Attribute$/, ''), attribute);
    }
  }
  return attributes;
}
