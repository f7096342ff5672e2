import { spread } from '../repositories.mjs';

export function reasoningInputs(product, { functions }) {
  const nameOf = (n) => spread(functions, n).id.split(/::|\./).at(-1);
  // A name is sure to be found, and its file's name gives a second word.
  const described = (n) =>
    spread(functions, n)
      .id.split('/')
      .at(-1)
      .replace(/\.\w+::/, ' ');
  let confirmed = 0;
  return {
    ask_codebase: (n) => ({ question: `How does \`${nameOf(n)}\` work?` }),
    discover_feature: (n) => ({ description: described(n) }),
    async confirm_feature(n) {
      const { proposal = 'none' } = JSON.parse(await product.cli('discover', described(n), '--json'));
      return { proposal, name: `Confirmed ${++confirmed}` };
    },
    reword: (n) => ({ lens: 'bullets', texts: [`It calls \`${nameOf(n)}\`. It returns the result.`] }),
  };
}
