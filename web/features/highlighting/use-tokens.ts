import { useEffect, useEffectEvent, useState } from 'react';
import { BLOCK_LINES, type Reply, type Request, type Tokens } from './protocol.ts';

let worker: Worker | undefined;
let lastId = 0;

/** The tokens of each block of `lines`, as a worker delivers them. Until then the text shows plain. */
export function useTokens(lines: string[], language: string, lineOnScreen = 1): (Tokens[] | undefined)[] {
  const [state, setState] = useState({ lines, blocks: [] as Tokens[][] });
  const urgentBlock = useEffectEvent(() => Math.floor((lineOnScreen - 1) / BLOCK_LINES));
  useEffect(() => {
    const own = (worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));
    const id = ++lastId;
    const blocks: Tokens[][] = [];
    const receive = ({ data }: MessageEvent<Reply>): void => {
      if (data.id !== id) return;
      blocks[data.block] = data.tokens;
      setState({ lines, blocks });
    };
    own.addEventListener('message', receive);
    own.postMessage({ id, work: { lines, language, urgentBlock: urgentBlock() } } satisfies Request);
    return () => {
      own.removeEventListener('message', receive);
      own.postMessage({ id } satisfies Request);
    };
  }, [lines, language]);
  return state.lines === lines ? state.blocks : [];
}
