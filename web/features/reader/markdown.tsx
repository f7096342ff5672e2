import { type ComponentProps, createContext, memo, type MouseEvent, type ReactNode, use } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { NodeLink } from '../../ui/links.tsx';
import { colourOf } from '../annotations/kinds.ts';
import { Note } from '../annotations/note.tsx';
import { ROOT } from '../explorer/folders.ts';
import { Snippet } from '../highlighting/snippet.tsx';
import styles from './markdown.module.css';
import type { PlacedNote } from './source.ts';

type Element = NonNullable<ExtraProps['node']>;

const BLOCKS = /^(p|h\d|li|tr|pre)$/;
const FRONT_MATTER = /^---\n[^]*?\n---(?=\n|$)/;
const Document = createContext({ path: '', notes: [] as PlacedNote[] });

const COMPONENTS: Components = {
  a: Anchor,
  section: Passage,
  // Nothing loads from elsewhere, and the index holds no pictures.
  img: ({ alt }) => <span className={styles.image}>{alt || 'Image'}</span>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  pre: ({ node }) => (
    <div data-start={node!.position?.start.line} data-end={node!.position?.end.line}>
      <Snippet
        text={textIn(node!).trimEnd()}
        language={String((node!.children[0] as Element).properties.className ?? '').replace('language-', '')}
      />
    </div>
  ),
};

/** Raw HTML is left out. */
export function Markdown({ path, lines, notes }: { path: string; lines: string[]; notes: PlacedNote[] }): ReactNode {
  return (
    <Document value={{ path, notes }}>
      <div className={styles.markdown}>
        <Rendered lines={lines} />
      </div>
    </Document>
  );
}

const Rendered = memo(function Rendered({ lines }: { lines: string[] }): ReactNode {
  // A fence has as many lines, so that all below keep their numbers.
  const text = lines.join('\n').replace(FRONT_MATTER, (matter) => `~~~~yaml${matter.slice(3, -3)}~~~~`);
  return (
    <ReactMarkdown skipHtml remarkPlugins={[remarkGfm]} rehypePlugins={[() => markLines]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});

/** Tells each block its lines in the file, and makes each outermost one a passage that notes can follow. */
function markLines(root: Pick<Element, 'children'>): void {
  const mark = (node: Element['children'][number]): void => {
    if (node.type !== 'element') return;
    if (BLOCKS.test(node.tagName))
      Object.assign(node.properties, { dataStart: node.position?.start.line, dataEnd: node.position?.end.line });
    if (/^h\d$/.test(node.tagName))
      node.properties.dataAnchor = textIn(node)
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, '')
        .replaceAll(' ', '-');
    node.children.forEach(mark);
  };
  root.children.forEach(mark);
  root.children = root.children.map((node) =>
    node.type === 'element'
      ? { type: 'element', tagName: 'section', properties: {}, position: node.position, children: [node] }
      : node,
  );
}

function Passage({ node, children }: ExtraProps & { children?: ReactNode }): ReactNode {
  const { start, end } = node!.position ?? {};
  const notes = use(Document).notes.filter(
    ({ lines }) => start && end && lines.start <= end.line && lines.end >= start.line,
  );
  return (
    <>
      <div className={styles.passage} style={notes[0] && colourOf(notes[0].type)}>
        {children}
      </div>
      {notes
        .filter(({ lines }) => lines.end <= end!.line)
        .map((note) => (
          <div key={note.id} className={styles.note}>
            <Note note={note} />
          </div>
        ))}
    </>
  );
}

function Anchor({ href = '', id, children }: ComponentProps<'a'>): ReactNode {
  const { path } = use(Document);
  if (/^(https?|mailto):/i.test(href))
    return (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  if (href.startsWith('#'))
    return (
      <a href={href} id={id} onClick={jump}>
        {children}
      </a>
    );
  const place = href ? placeOf(href, path) : undefined;
  return place ? (
    <NodeLink id={place} className="">
      {children}
    </NodeLink>
  ) : (
    children
  );
}

/** The path in the repository that a link in the file `from` leads to. */
function placeOf(href: string, from: string): string | undefined {
  try {
    const { host, pathname } = new URL(href, `https://repository/${from.split('/').map(encodeURIComponent).join('/')}`);
    return host === 'repository' ? decodeURIComponent(pathname).replace(/^\/|\/$/g, '') || ROOT : undefined;
  } catch {
    return undefined;
  }
}

/** Headings get no ids, since a repository's text must not name things in the page. */
function jump(event: MouseEvent<HTMLAnchorElement>): void {
  event.preventDefault();
  const { hash } = event.currentTarget;
  const places = event.currentTarget
    .closest(`.${styles.markdown}`)!
    .querySelectorAll<HTMLElement>('[data-anchor], [id]');
  [...places]
    .find(({ id, dataset }) => `#${encodeURI(id || dataset.anchor!)}`.toLowerCase() === hash.toLowerCase())
    ?.scrollIntoView();
}

function textIn(node: Element['children'][number]): string {
  return node.type === 'element' ? node.children.map(textIn).join('') : node.type === 'text' ? node.value : '';
}
