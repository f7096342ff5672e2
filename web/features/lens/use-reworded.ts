import { skipToken, useQuery } from '@tanstack/react-query';
import { type RefCallback, useCallback, useEffect, useState } from 'react';
import { messageOf } from '../../../contracts/errors.ts';
import { LONGEST_REWORDED_TEXT } from '../../../contracts/lens.ts';
import type { Rewording } from '../../../contracts/operations/reasoning/reword.ts';
import { useRepo } from '../../api/view.ts';
import { createStore } from '../live/store.ts';
import { rewordInBatch } from './batches.ts';
import { useLens } from './lenses.ts';

const KEPT_MILLISECONDS = 3_600_000;
const REPEAT_MILLISECONDS = 1000;

/** Why a text on the screen is not as the lens would have it. */
export interface Trouble {
  reason: string;
  /** No model was asked, as opposed to one that failed. */
  isUnasked: boolean;
  retry(): unknown;
}

export const troubles = createStore<Trouble[]>([]);

export interface Reworded {
  /** For the element that holds the text, which is sent only once it comes into view. */
  ref: RefCallback<Element>;
  /** Absent while the text stands as it was written. */
  rewording?: Rewording;
  isWaiting: boolean;
  /** Why it stands as written although a lens is on. */
  refusal?: string;
}

/** A text through the chosen lens. */
export function useReworded(original: string): Reworded {
  const repo = useRepo();
  const { lens } = useLens();
  const [isInView, setInView] = useState(false);
  const ref = useCallback(
    (element: Element | null) => {
      if (!element || !lens) return;
      const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)!.isIntersecting));
      observer.observe(element);
      return () => observer.disconnect();
    },
    [lens],
  );

  const text = original.trim();
  const isTooLong = text.length > LONGEST_REWORDED_TEXT;
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['reword', { repo, lens, text }],
    queryFn:
      lens && text && !isTooLong && isInView
        ? // It takes no signal, so that a reply that is paid for is kept although its text has left the screen.
          ({ client, queryKey }) =>
            rewordInBatch({ repo, lens, text }, () => client.getQueryCache().find({ queryKey })?.isActive() ?? false)
        : skipToken,
    staleTime: 'static',
    gcTime: KEPT_MILLISECONDS,
    refetchInterval: ({ state }) => state.data?.model.state === 'pending' && !state.error && REPEAT_MILLISECONDS,
  });

  const state = error ? 'failed' : data?.model.state;
  const isWaiting = isFetching || state === 'pending';
  const isTroubled = !isWaiting && (state === 'failed' || (state === 'not_asked' && data?.source === 'original'));
  const reason = isTroubled ? (error ? messageOf(error) : data?.model.reason) : undefined;
  useEffect(() => {
    if (!reason || !isInView) return;
    const own = { reason, isUnasked: state === 'not_asked', retry: refetch };
    troubles.set([...troubles.get(), own]);
    return () => troubles.set(troubles.get().filter((each) => each !== own));
  }, [reason, state, refetch, isInView]);

  return {
    ref,
    // A list of one point is no change.
    rewording: data && data.text.replace(/^- /, '') !== text ? data : undefined,
    isWaiting,
    refusal: lens && isTooLong ? 'This text is too long to reword.' : reason,
  };
}
