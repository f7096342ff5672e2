// The shop has no consumers. services/query/migrations/ tests the patches and the push.
const rename = {
  input: { target: 'addTax', new_name: 'withTax' },
  words: ['addTax', 'withTax'],
  says: 'The rename of addTax to withTax has not landed yet',
};

export const MIGRATION_EXAMPLES = { migrate_consumers: rename, push_migration: rename };
