import { holderOf, OWN_INSTANCE, qualifiedNameOfId } from '../../contracts/graph.ts';
import { Flag, Kind } from '../facts/model.ts';
import { type Declarations, Tag } from './types.ts';

/** What `user` reads a member from, as an edge's detail. Nothing where that says no more than the member's own class. */
export function receiverOf({ owner, receiver }: Declarations, user: string): string | undefined {
  if (owner?.tag !== Tag.Instance || !receiver) return undefined;
  // An embedded field or a dereference hands the call to an object of another type.
  const { structural, traits } = owner.declaration.file.program.rules;
  if (structural || traits) return undefined;
  const type = receiver.tag === Tag.ClassOf ? receiver.inner : receiver;
  if ((type.tag !== Tag.Instance && type.tag !== Tag.Parameter) || type.declaration.kind !== Kind.Class)
    return undefined;
  const id = type.declaration.nodeId;
  // What extends a class that a function makes, as a mixin does, is not known. A partial class has several ids.
  if (!id || type.declaration.has(Flag.Partial) || qualifiedNameOfId(id)!.includes('.')) return undefined;
  if (type.tag === Tag.Parameter && holderOf(user) === id) return OWN_INSTANCE;
  return type.declaration === owner.declaration ? undefined : id;
}
