import { parseAsString, useQueryStates } from 'nuqs';
import { useSelection } from './view.ts';

/** The row of a list whose panel is open, under a key of the URL. The panel gives way to the inspector. */
export function useChosen(key: string): [chosen: string | undefined, choose: (id?: string) => void] {
  const { node } = useSelection();
  const [values, set] = useQueryStates(
    { [key]: parseAsString, node: parseAsString, line: parseAsString },
    { history: 'push' },
  );
  const chosen = node ? undefined : values[key] || undefined;
  const choose = (id?: string): void => void set({ [key]: id ?? null, node: null, line: null });
  return [chosen, choose];
}
