// A manifest is whatever its author wrote, so a value of the wrong type counts as absent.

export function tableOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

export function pairsOf(value: unknown): [string, string][] {
  return Object.entries(tableOf(value)).filter((pair): pair is [string, string] => typeof pair[1] === 'string');
}
