'use client';

import type { ReactNode } from 'react';
import type { Page } from '../../contracts/operations/answer.ts';
import { Button } from './button.tsx';
import { Row } from './layout.tsx';

interface PagedQuery {
  data?: { pages: { page: Page }[] };
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

/** Goes under a list from `usePages`. It shows only while there is more. */
export function More({ query }: { query: PagedQuery }): ReactNode {
  const page = query.data?.pages.at(-1)?.page;
  if (!page || !query.hasNextPage) return null;
  return (
    <Row>
      <Button size="small" isBusy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        Show more
      </Button>
      <span className="muted">
        {(page.offset + page.count).toLocaleString('en')} of {page.total.toLocaleString('en')}
      </span>
    </Row>
  );
}
