const ASKS = { cli: 'The command asks the person at the terminal.' };

export function libraryInputs({ api, unique, onTerminal, write, git }) {
  const fields = () => ({ id: unique('asset-'), description: 'For the benchmark', body: 'Round once, at the end.' });
  const text = (id) => `---\nname: ${id}\ndescription: For the benchmark\n---\n\nRound once, at the end.\n`;
  const draft = async () => {
    const { id, hash } = (await api('propose_asset', fields())).asset;
    return { id, hash };
  };

  let secret;
  const issue = async () => {
    await api('save_team', { name: 'editors' });
    await api('save_grant', { team: 'editors', repo: '*', level: 'code' });
    await api('save_person', { name: 'editor', join: ['editors'] });
    return JSON.parse(await onTerminal('token', 'issue', 'editor', '--kind=person', '--scope=write', '--json')).secret;
  };
  return {
    list_assets: () => ({}),
    get_asset: () => ({ asset: 'honest-tests' }),
    compose_assets: () => ({ assets: ['careful-change'] }),
    verify_assets: () => ({}),
    propose_asset: fields,
    create_asset: fields,
    import_asset: () => ({ path: 'SKILL.md', text: text(unique('imported-')) }),
    register_asset: {
      input() {
        const id = unique('dropped-');
        write({ [`skills/${id}.md`]: text(id) });
        return { file: id };
      },
      after: () => git('clean', '-qfd', 'skills'),
    },
    publish_asset: { input: draft, token: () => (secret ??= issue()), untimedThrough: ASKS },
    discard_draft: { needs: 'terminal', input: draft },
    // An enabled asset would slow the intents and briefs that are timed later.
    enable_asset: { needs: 'terminal', input: () => ({ id: 'reuse-first', on_request: true }) },
    disable_asset: { needs: 'terminal', input: () => ({ id: 'change-an-interface' }) },
  };
}
