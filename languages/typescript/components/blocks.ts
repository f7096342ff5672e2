export interface Span {
  start: number;
  end: number;
}

/** The span is that of its content. */
export interface Block extends Span {
  attributes: ReadonlyMap<string, string>;
  /** With its tags. */
  outer: Span;
}

export interface Blocks {
  scripts: Block[];
  styles: Block[];
  /** Of the markup. */
  comments: Span[];
  /** Vue's outermost `<template>`. */
  template: Block | undefined;
}

/** A quoted value may hold `>`, as `generic="T extends Map<K, V>"` does. What is left open runs to the end. */
export const ATTRIBUTES = String.raw`(?:[^>"']+|"[^"]*"?|'[^']*'?)*`;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?/dg;
/** Passed over, since an attribute may quote a block's tag. Only a whole one counts: `a <b` may be code. */
const OTHER_TAG = String.raw`<[A-Za-z][\w.:-]*(?:\s+[^\s=<>"']+(?:=(?:"[^"]*"|'[^']*'))?)*/?\s*>`;
const TOKEN = String.raw`<!--[^]*?(?:-->|$)|<(/?)(script|style|template|svelte:head)(?=[\s/>])(${ATTRIBUTES})>?|${OTHER_TAG}`;

export function isComponentFile(path: string): boolean {
  return /\.(?:vue|svelte)$/i.test(path);
}

/** The blocks at the top of a Vue or Svelte file. A script within the markup is the page's, not the component's. */
export function blocksOf(text: string): Blocks {
  const blocks: Blocks = { scripts: [], styles: [], comments: [], template: undefined };
  const tokens = new RegExp(TOKEN, 'g');
  const open: Block[] = [];
  for (let match; (match = tokens.exec(text));) {
    const { 0: token, 1: slash, 2: tag, 3: written = '', index } = match;
    const start = index + token.length;
    if (token.startsWith('<!--')) blocks.comments.push({ start: index, end: start });
    if (!tag) continue;
    if (slash) {
      const closed = open.pop();
      if (closed) [closed.end, closed.outer.end] = [index, start];
    } else {
      const attributes = new Map(attributesIn(written).map(({ name, value }) => [name, value]));
      const block = { start, end: text.length, attributes, outer: { start: index, end: text.length } };
      if (written.endsWith('/')) block.end = block.outer.end = start;
      else if (tag === 'script' || tag === 'style') {
        const closing = new RegExp(String.raw`</${tag}\s*>`, 'g');
        closing.lastIndex = start;
        const found = closing.exec(text);
        if (found) [block.end, block.outer.end] = [found.index, closing.lastIndex];
        tokens.lastIndex = block.outer.end;
      }
      if (open.length === 0 && tag === 'template') blocks.template ??= block;
      if (open.length === 0 && tag === 'script') blocks.scripts.push(block);
      if (open.length === 0 && tag === 'style') blocks.styles.push(block);
      if (tag !== 'script' && tag !== 'style' && !written.endsWith('/')) open.push(block);
    }
  }
  return blocks;
}

/** `offset` is where the value starts, or else the name. */
export function attributesIn(written: string): { name: string; value: string; offset: number }[] {
  return Array.from(written.matchAll(ATTRIBUTE), (match) => {
    const group = [2, 3, 4].find((each) => match[each] !== undefined);
    return { name: match[1]!, value: group ? match[group]! : '', offset: match.indices![group ?? 1]![0] };
  });
}

/** Spaces for all but these spans, which come in order. Every offset and line stays where it is. */
export function keepOnly(text: string, spans: readonly Span[]): string {
  const blank = (start: number, end?: number): string =>
    text.slice(start, end).replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
  const kept = spans.map(({ start, end }, at) => blank(spans[at - 1]?.end ?? 0, start) + text.slice(start, end));
  return kept.join('') + blank(spans.at(-1)?.end ?? 0);
}
