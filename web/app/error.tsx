'use client';

import type { ReactNode } from 'react';
import { Screen } from '../ui/layout.tsx';
import { Failure } from '../ui/states.tsx';

export default function Crash({ error }: { error: Error }): ReactNode {
  return (
    <Screen title="This screen has stopped">
      <Failure error={error} retry={() => location.reload()} />
    </Screen>
  );
}
