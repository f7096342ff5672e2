export function accessInputs(product) {
  let made = 0;
  const saved = async (group, name, ...more) => (await product.cli(group, 'save', name, ...more), name);
  const team = () => saved('team', `team${++made}`);
  const person = () => saved('person', `person${++made}`);
  return {
    get_my_access: () => ({}),
    save_team: () => ({ name: `team${++made}` }),
    list_teams: () => ({}),
    remove_team: async () => ({ name: await team() }),
    save_grant: async () => ({ team: await team(), repo: '*', level: 'code' }),
    remove_grant: async () => ({ team: await saved('grant', await team(), '*', 'code'), repo: '*' }),
    save_deny: () => ({ glob: `hidden${++made}/` }),
    list_denies: () => ({}),
    remove_deny: async () => ({ glob: await saved('deny', `hidden${++made}/`) }),
    save_person: () => ({ name: `person${++made}` }),
    list_people: () => ({}),
    remove_person: async () => ({ name: await person() }),
    issue_token: async () => ({ person: await person() }),
    list_tokens: () => ({}),
    revoke_token: async () => ({
      id: JSON.parse(await product.cli('token', 'issue', await person(), '--json')).token.id,
    }),
    get_audit_log: () => ({}),
    list_tool_calls: () => ({}),
    // SQLite has no Cypher, so it is timed as it refuses.
    query_graph: () => ({ cypher: 'none' }),
  };
}
