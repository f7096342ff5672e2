export function migrationInputs({ name, unique }) {
  const input = () => ({ target: `${name}//till/index.ts::addLevy`, new_name: 'withLevy' });
  return {
    migrate_consumers: { input, says: /withLevy\(/ },
    push_migration: () => ({ ...input(), branch: unique('rename') }),
  };
}
