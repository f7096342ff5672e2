import {
  type InfiniteData,
  keepPreviousData,
  type QueryClient,
  skipToken,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { Input, OperationName, Output } from '../../client/index.ts';
import type { MissAnswer, Page } from '../../contracts/operations/answer.ts';
import { client } from '../features/live/client.ts';
import { toastFailure } from '../ui/toast.tsx';

export type { Input, OperationName, Output };

/** An answer whose target was found. */
export type Found<Data> = Exclude<Data, { miss: unknown }>;
export type Answer<Name extends OperationName> = Found<Output<Name>>;

/** The most that an answer may take, for what must arrive whole. */
export const LARGEST_BUDGET = 1_000_000;

type PagedName = { [Name in OperationName]: Output<Name> extends { page: Page } ? Name : never }[OperationName];

interface QueryOptions<Data> {
  /** Keeps the last answer on screen while that to a new input loads. */
  keepsPrevious?: boolean;
  /** Asks again for as long as this holds, as for a model that is still at work. */
  repeatsWhile?(data: Data): boolean;
}

const REPEAT_MILLISECONDS = 700;
/** A model is paid for these, so only the user asks them again: no event, action or change of focus does. */
const PAID: OperationName[] = ['ask_codebase', 'discover_feature'];

/** Asks a question. Without an input it waits. */
export function useOperation<Name extends OperationName>(
  name: Name,
  input: Input<Name> | undefined,
  { keepsPrevious, repeatsWhile }: QueryOptions<Output<Name>> = {},
): UseQueryResult<Output<Name>> {
  return useQuery<Output<Name>>({
    queryKey: [name, input],
    queryFn: input ? ({ signal }) => client.call(name, input, { signal }) : skipToken,
    ...(PAID.includes(name) && { staleTime: 'static' }),
    placeholderData: keepsPrevious ? (keepPreviousData as never) : undefined,
    refetchInterval: ({ state }) =>
      state.data && !state.error && repeatsWhile?.(state.data) ? REPEAT_MILLISECONDS : false,
  });
}

/** Has an answer on its way before the component that shows it exists. */
export function askAhead<Name extends OperationName>(queries: QueryClient, name: Name, input: Input<Name>): void {
  void queries.prefetchQuery({ queryKey: [name, input], queryFn: () => client.call(name, input) });
}

/** Asks for a list page by page. `More` fetches the next. */
export function usePages<Name extends PagedName>(
  name: Name,
  input: Input<Name> | undefined,
): UseInfiniteQueryResult<InfiniteData<Output<Name>>> {
  return useInfiniteQuery({
    queryKey: [name, input, 'pages'],
    queryFn: input
      ? ({ signal, pageParam }) => client.call(name, { ...input, offset: pageParam }, { signal })
      : skipToken,
    initialPageParam: 0,
    getNextPageParam: nextOffset,
  });
}

/** For what is of use only when whole. */
export async function allPages<Name extends PagedName>(
  name: Name,
  input: Input<Name>,
  signal: AbortSignal,
): Promise<Output<Name>[]> {
  const pages: Output<Name>[] = [];
  for (let offset: number | undefined = 0; offset !== undefined; offset = nextOffset(pages.at(-1)))
    pages.push(await client.call(name, { ...input, offset, budget: LARGEST_BUDGET }, { signal }));
  return pages;
}

function nextOffset(answer: unknown): number | undefined {
  return (answer as { page: Page }).page.next_offset;
}

interface ActionOptions {
  /** The caller shows `error` itself, so no toast does. */
  showsFailure?: boolean;
}

/** Changes something, and then refreshes what is on screen. */
export function useAction<Name extends OperationName>(
  name: Name,
  { showsFailure }: ActionOptions = {},
): UseMutationResult<Output<Name>, Error, Input<Name>> {
  const queries = useQueryClient();
  return useMutation<Output<Name>, Error, Input<Name>>({
    mutationFn: (input: Input<Name>) => client.call(name, input),
    onSuccess: () => void queries.invalidateQueries(),
    onError: showsFailure ? undefined : toastFailure,
  });
}

export function isMiss<Data extends object>(data: Data): data is Extract<Data, Pick<MissAnswer, 'miss'>> {
  return 'miss' in data && data.miss !== undefined;
}

/** The answer, once it is there and its target was found. */
export function found<Data extends object>(data: Data | undefined): Found<Data> | undefined {
  return data && !isMiss(data) ? (data as Found<Data>) : undefined;
}
