import type { Metadata } from 'next';

export { CodeScreen as default } from '../../features/reader/code-screen.tsx';

export const metadata: Metadata = { title: 'Code' };
