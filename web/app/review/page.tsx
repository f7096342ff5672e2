import type { ReactNode } from 'react';
import { ReviewScreen } from '../../features/review/review-screen.tsx';

export const metadata = { title: 'Review' };

export default function Page(): ReactNode {
  return <ReviewScreen />;
}
