import * as z from 'zod';

declare module './operation.ts' {
  interface Session {
    ranking?: RankingSetting;
  }
}

/** What each kind of evidence counts for in a file's score. */
export const DEFAULT_WEIGHTS = {
  text: 1,
  symbol_name: 0.5,
  file_name: 1.5,
  folder: 0.4,
  anchor: 1,
  summary: 0.4,
  semantic: 0.2,
  recency: 0,
};

export type Weights = typeof DEFAULT_WEIGHTS;

/** The weights that whoever runs Codeatlas has set. */
export interface RankingSetting {
  weights: Partial<Weights>;
  /** The environment comes before a repository's `codeatlas.yaml`, and the user's config file after it. */
  isFromEnvironment: boolean;
}

const HEAVIEST = 3;

/** Takes a map, or text such as `recency=0.3, folder=0`. */
export function weightsSchema(): z.ZodType<Partial<Weights>> {
  const names = Object.keys(DEFAULT_WEIGHTS);
  const error = `takes weights from 0 to ${HEAVIEST}, such as recency=0.3, for ${names.join(', ')}`;
  const weight = z.number(error).min(0, error).max(HEAVIEST, error);
  const pairOf = (text: string): [string, number] => {
    const [, name = text, value] = /^\s*(\w+)\s*[=:]\s*(\d*\.?\d+)\s*$/.exec(text) ?? [];
    return [name, Number(value)];
  };
  return z.preprocess(
    (given) => (typeof given === 'string' ? Object.fromEntries(given.split(',').map(pairOf)) : (given ?? {})),
    z.record(z.string(), weight, error).superRefine((given, { addIssue }) => {
      const unknown = Object.keys(given).find((name) => !names.includes(name));
      if (unknown !== undefined) addIssue({ code: 'custom', path: [unknown], message: error });
    }),
  );
}
