export function integrationInputs({ name, neighbour }) {
  return {
    bootstrap_client: () => ({ service: name }),
    start_integration_walk: () => ({ from: neighbour, to: name }),
    follow_change: { input: () => ({ packages: ['npm:bench-till'] }), says: /[1-9]\d* exports? in demand/ },
  };
}
