export function migrationInputs({ name }) {
  const input = () => ({ target: `${name}//till/index.ts::addLevy`, new_name: 'withLevy' });
  return {
    migrate_consumers: { input, says: /withLevy\(/ },
    push_migration: { input, untimed: 'it waits for a git remote, and leaves a branch there' },
  };
}
