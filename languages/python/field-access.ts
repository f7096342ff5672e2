import type { FactsBuilder } from '../facts/builder.ts';
import { Flag, Kind, UNKNOWN, type Expression } from '../facts/model.ts';
import type { Declaration } from '../facts/scope.ts';

/** Gives a `NamedTuple` or a `TypedDict` the overloads that lead from a literal key to that field's type. */
export function addFieldAccess(facts: FactsBuilder, record: Declaration, keyedBy: 'position' | 'name'): void {
  const members = (record.members ??= []);
  const fields = members.filter((member) => member.kind === Kind.Variable && member.type !== UNKNOWN);
  const overloads: [key: Expression, result: Expression][] = [
    // Only a key of unknown type fits the first, which keeps it from fitting a field.
    [facts.nothing, UNKNOWN],
    ...fields.map(({ name, type }, position): [Expression, Expression] => [
      keyedBy === 'name' ? facts.text(name) : facts.integer(position),
      type,
    ]),
    [UNKNOWN, UNKNOWN],
  ];
  for (const name of keyedBy === 'name' ? ['__getitem__', 'get'] : ['__getitem__']) {
    if (members.some((member) => member.name === name)) continue;
    for (const [keyType, result] of overloads) {
      const key = facts.declare(Kind.Variable, '');
      key.type = keyType;
      const method = facts.declare(Kind.Function, name);
      method.flags = Flag.Overload;
      method.parameters = [key];
      method.type = result;
      members.push(method);
    }
  }
}
