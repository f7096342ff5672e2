import { messageOf } from '../../contracts/errors.ts';

/** The outcome of one check. Only `failed` changes the exit status. */
export type Finding = { name: string; detail: string } & (
  { status: 'ok' | 'skipped'; remedy?: undefined } | { status: 'warning' | 'failed'; remedy: string }
);

export function ok(name: string, detail: string): Finding {
  return { name, status: 'ok', detail };
}

export function skipped(name: string, detail: string): Finding {
  return { name, status: 'skipped', detail };
}

export function warning(name: string, detail: string, remedy: string): Finding {
  return { name, status: 'warning', detail, remedy };
}

export function failed(name: string, detail: string, remedy: string): Finding {
  return { name, status: 'failed', detail, remedy };
}

/** Runs a check. What it throws is its failure, which `remedy` mends. */
export async function checked(
  name: string,
  remedy: string,
  check: () => Promise<Finding | Finding[]>,
): Promise<Finding[]> {
  try {
    return [await check()].flat();
  } catch (error) {
    return [failed(name, messageOf(error).split('\n')[0]!, remedy)];
  }
}
