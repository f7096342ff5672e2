import { expect, test } from 'vitest';
import { indexedRepository } from '../../query/testing/indexed-repository.ts';

const OWNER = `class Owner extends Person implements java.io.Serializable {
  int find(String name) {
    return find(name, false);
  }
  int find(String name, boolean isNew) { return 0; }
}
`;
const repository = indexedRepository({
  'Person.java': 'class Person {\n}\n',
  'Owner.java': OWNER,
  'Form.java': 'class Form {\n  void send(Owner owner) {\n    owner.find("a");\n    owner.find("a", true);\n  }\n}\n',
});

async function leftBy(files) {
  repository.reset();
  repository.write(files);
  const { problems } = await repository.json('check_alignment', {
    goal: 'Rework find in Owner and Person',
    base: 'HEAD',
  });
  return problems.filter(({ kind }) => kind === 'left_behind').map(({ path, line }) => `${path}:${line}`);
}

test("a later overload's callers are left behind, though a library's base class could take them", async () => {
  const changed = OWNER.replace('boolean isNew', 'boolean isNew, int limit');
  expect(await leftBy({ 'Owner.java': changed })).toEqual(['Form.java:4', 'Owner.java:3']);
});

test('an overload that moves to the base class leaves nobody behind', async () => {
  const [line] = /.*boolean.*\n/.exec(OWNER);
  expect(await leftBy({ 'Owner.java': OWNER.replace(line, ''), 'Person.java': `class Person {\n${line}}\n` })).toEqual(
    [],
  );
});
