import Link from 'next/link';
import type { ReactNode } from 'react';
import { Screen } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';

export default function NotFound(): ReactNode {
  return (
    <Screen title="Not found">
      <Empty title="There is no screen at this address" action={<Link href="/">Open the map</Link>} />
    </Screen>
  );
}
