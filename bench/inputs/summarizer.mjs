export function summarizerInputs({ neighbour }) {
  return {
    'summarize estimate': { input: () => ({ estimate: true }), says: /Estimate/ },
    // Summaries of the measured repository would change its other answers.
    'summarize of one file': { input: () => ({ repo: neighbour, redo: true }), needs: 'model', says: /\bdone\b/ },
  };
}
