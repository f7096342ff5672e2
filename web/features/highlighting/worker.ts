import { createCssVariablesTheme, createHighlighterCoreSync, type GrammarState } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { grammarsFor } from './grammars.ts';
import { BLOCK_LINES, type Reply, type Request, type Tokens } from './protocol.ts';

/** A longer line is generated, and stays plain. */
const LONGEST_LINE = 1000;
const theme = createCssVariablesTheme({ variablePrefix: '--code-' });
const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});
const wanted = new Set<number>();

addEventListener('message', ({ data: { id, work } }: MessageEvent<Request>) => {
  if (!work) return void wanted.delete(id);
  wanted.add(id);
  void colour(id, work);
});

async function colour(id: number, { lines, language, urgentBlock }: NonNullable<Request['work']>): Promise<void> {
  const grammars = await grammarsFor(language);
  if (grammars.length === 0) return;
  highlighter.loadLanguageSync(grammars);

  function send(block: number, grammarState?: GrammarState): GrammarState | undefined {
    const text = lines.slice(block * BLOCK_LINES, (block + 1) * BLOCK_LINES).join('\n');
    // The first line also pays for compiling the grammar, which a time limit would cut short.
    const options = {
      lang: grammars.at(-1)!.name,
      theme,
      grammarState,
      tokenizeMaxLineLength: LONGEST_LINE,
      tokenizeTimeLimit: 0,
    };
    const result = highlighter.codeToTokens(text, options);
    const tokens = result.tokens.map((line): Tokens => {
      let end = 0;
      return line.map(({ content, color }) => [(end += content.length), color === result.fg ? undefined : color]);
    });
    postMessage({ id, block, tokens } satisfies Reply);
    return result.grammarState;
  }

  // A block's colours depend on all before it. Far down a file, a guess without them stands in until its turn.
  if (urgentBlock > 3) for (const block of [urgentBlock, urgentBlock + 1, urgentBlock - 1]) send(block);
  let state: GrammarState | undefined;
  for (let block = 0; block * BLOCK_LINES < lines.length && wanted.has(id); block++) {
    state = send(block, state);
    await new Promise((resolve) => setTimeout(resolve));
  }
}
