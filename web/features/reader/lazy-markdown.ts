import dynamic from 'next/dynamic';

export const LazyMarkdown = dynamic(async () => (await import('./markdown.tsx')).Markdown, { loading: () => null });
