import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** The token in `path`. When there is none that works, it issues one that reads everything, fast enough for a load test. */
export async function keptReadToken(url, operatorToken, path) {
  const send = (name, token, input) =>
    fetch(`${url}/v1/${name}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(input),
    });
  async function call(name, input) {
    const response = await send(name, operatorToken, input);
    if (!response.ok) throw new Error(`${name} failed: ${await response.text()}`);
    return response.json();
  }

  const kept = existsSync(path) && readFileSync(path, 'utf8').trim();
  if (kept && (await send('get_my_access', kept, {})).ok) return kept;
  await call('save_team', { name: 'readers' });
  await call('save_grant', { team: 'readers', repo: '*', level: 'code' });
  await call('save_person', { name: 'reader', join: ['readers'] });
  const { secret } = await call('issue_token', { person: 'reader', calls_per_minute: 1_000_000 });
  writeFileSync(path, `${secret}\n`, { mode: 0o600 });
  return secret;
}
