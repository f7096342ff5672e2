/** Each example starts from the same team, person and deny glob, whichever ran before it. */
async function before({ api }) {
  await api.call('save_team', { name: 'sales' });
  await api.call('save_grant', { team: 'sales', repo: 'shop', level: 'metadata' });
  await api.call('save_person', { name: 'clerk', join: ['sales'] });
  await api.call('save_deny', { glob: 'ledger/', except: ['sales'], repo: 'vault' });
}

const example = (input, words, says, more) => ({ input, words, says, before, takesNoRepo: true, ...more });
const varies = { varies: true };

export const ACCESS_EXAMPLES = {
  get_my_access: example({}, [], 'shop: code', varies),
  save_team: example({ name: 'Sales' }, ['Sales'], 'sales: shop metadata'),
  list_teams: example({}, [], 'sales: shop metadata', varies),
  remove_team: example({ name: 'sales' }, ['sales'], 'Removed the team sales'),
  save_grant: example({ team: 'sales', repo: 'shop', level: 'code' }, ['sales', 'shop', 'code'], 'sales: shop code'),
  remove_grant: example({ team: 'sales', repo: 'shop' }, ['sales', 'shop'], 'sales: no grants'),
  save_deny: example({ glob: 'ledger/', repo: 'vault' }, ['ledger/', '--repo', 'vault'], 'hidden from everyone'),
  list_denies: example({}, [], 'ledger/ in vault is hidden from everyone, except sales'),
  remove_deny: example({ glob: 'ledger/', repo: 'vault' }, ['ledger/', '--repo', 'vault'], 'Removed the deny glob'),
  save_person: example({ name: 'clerk', leave: ['sales'] }, ['clerk', '--leave', 'sales'], 'clerk: in no team'),
  list_people: example({ team: 'sales' }, ['--team', 'sales'], 'clerk: sales'),
  remove_person: example({ name: 'clerk' }, ['clerk'], 'Removed clerk', varies),
  issue_token: example({ person: 'clerk', days: 1 }, ['clerk', '--days', '1'], 'an agent of clerk, scope read', varies),
  list_tokens: example({ person: 'nobody' }, ['nobody'], '0 tokens'),
  revoke_token: { input: { id: '7' }, words: ['7'], refuses: 'No token has that id', takesNoRepo: true },
  get_audit_log: example({ operation: 'save_team' }, ['--operation', 'save_team'], 'in the audit log', varies),
  list_tool_calls: example({ limit: 5 }, ['--limit', '5'], 'recent tool call', varies),
  query_graph: { input: { cypher: 'RETURN 1' }, words: ['RETURN', '1'], refuses: 'needs Neo4j', takesNoRepo: true },
};
