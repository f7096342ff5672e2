export function reasoningInputs({ api, functionAt, unique }) {
  const question = (n) => ({ question: `How does \`${functionAt(n).name}\` work?` });
  // A name is sure to be found, and its file's name gives a second word.
  const described = (n) => ({
    description: functionAt(n)
      .id.split('/')
      .at(-1)
      .replace(/\.\w+::/, ' '),
  });
  const sentences = (n) => ({ lens: 'bullets', texts: [`It calls \`${functionAt(n).name}\`. It returns the result.`] });
  return {
    ask_codebase: question,
    'ask_codebase with a model': { input: question, needs: 'model' },
    discover_feature: described,
    confirm_feature: {
      async input(n) {
        for (let next = n; next < n + 20; next++) {
          const { proposal } = await api('discover_feature', described(next));
          if (proposal) return { proposal, name: unique('Confirmed ') };
        }
        throw new Error('No description led to a proposal.');
      },
      needs: 'terminal',
    },
    reword: sentences,
  };
}
