import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { MissAnswer } from '../../../contracts/operations/answer.ts';
import type { SourceLink } from '../../../contracts/operations/browsing/get-source-links.ts';
import type { AnnotationView } from '../../../contracts/operations/intent/annotations.ts';
import { allPages, found, isMiss, LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';

export interface Lines {
  start: number;
  end: number;
}

export type PlacedNote = AnnotationView & { lines: Lines };

export interface Source {
  lines: string[];
  links: SourceLink[];
}

/** A file's text and links come together, so that neither is laid over another version of the other. */
export function useSource(path: string): UseQueryResult<Source | MissAnswer> {
  const input = { repo: useRepo(), path };
  return useQuery({
    queryKey: ['get_source', input, 'linked'],
    async queryFn({ signal }): Promise<Source | MissAnswer> {
      const [text, links] = await Promise.all([
        allPages('get_source', input, signal),
        allPages('get_source_links', input, signal),
      ]);
      return (
        text.find(isMiss) ?? {
          lines: text.flatMap((page) => found(page)!.excerpts.flatMap(({ lines }) => lines)),
          links: links.flatMap((page) => found(page)?.links ?? []),
        }
      );
    },
  });
}

/** The active notes on a file's lines, and those on its symbols, which sit on their first line. */
export function useNotesIn(path: string): PlacedNote[] {
  const { data } = useOperation('list_annotations', { repo: useRepo(), target: path, budget: LARGEST_BUDGET });
  return (found(data)?.annotations ?? []).flatMap((note) => {
    const { now } = note.target;
    const lines = note.kind === 'node' && now && now.type !== 'File' ? { ...now, end: now.start } : note.lines;
    return lines?.path === path && lines.start > 0 ? { ...note, lines } : [];
  });
}

/** `12` or `12-20`, as the URL has it. */
export function linesIn(text: string | undefined): Lines | undefined {
  const [, first, last = first] = /^([1-9]\d*)(?:-([1-9]\d*))?$/.exec(text ?? '') ?? [];
  return first ? between(Number(first), Number(last)) : undefined;
}

export function between(one: number, other: number): Lines {
  return { start: Math.min(one, other), end: Math.max(one, other) };
}

export function textOf({ start, end }: Lines): string {
  return start === end ? `${start}` : `${start}-${end}`;
}
