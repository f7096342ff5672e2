import type { ReactNode } from 'react';
import { AskScreen } from '../../features/ask/ask-screen.tsx';

export const metadata = { title: 'Ask' };

export default function Page(): ReactNode {
  return <AskScreen />;
}
