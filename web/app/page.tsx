import type { ReactNode } from 'react';
import { Screen } from '../ui/layout.tsx';

export default function Page(): ReactNode {
  return <Screen title="Codeatlas">{null}</Screen>;
}
