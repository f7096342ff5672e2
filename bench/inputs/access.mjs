export function accessInputs({ api, unique, functionAt }) {
  const saved = async (operation, input) => (await api(operation, input), input);
  const team = () => saved('save_team', { name: unique('team') });
  const person = () => saved('save_person', { name: unique('person') });
  const grant = async () => ({ team: (await team()).name, repo: '*', level: 'code' });
  // A glob that hid something from everyone would change later answers.
  const deny = async () => ({ glob: `${unique('hidden')}/`, teams: [(await team()).name] });
  const token = async () => (await api('issue_token', { person: (await person()).name })).token;
  const listing = (make) => {
    let made;
    return async () => (await (made ??= make()), {});
  };
  return {
    get_my_access: () => ({}),
    save_team: () => ({ name: unique('team') }),
    list_teams: listing(team),
    remove_team: team,
    save_grant: grant,
    remove_grant: async () => ({ ...(await saved('save_grant', await grant())), level: undefined }),
    save_deny: deny,
    list_denies: listing(async () => saved('save_deny', await deny())),
    remove_deny: async () => ({ glob: (await saved('save_deny', await deny())).glob }),
    save_person: () => ({ name: unique('person') }),
    list_people: listing(person),
    remove_person: person,
    issue_token: async () => ({ person: (await person()).name }),
    list_tokens: listing(token),
    revoke_token: async () => ({ id: (await token()).id }),
    get_audit_log: listing(team),
    list_tool_calls: () => ({}),
    query_graph: {
      input: (n) => ({ cypher: `MATCH (f)-[:CALLS]->(:Function {name: '${functionAt(n).name}'}) RETURN count(f)` }),
      untimedThrough: { sqlite: 'Cypher needs Neo4j.' },
    },
  };
}
