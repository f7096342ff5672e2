import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '../ui/tokens.css';
import '../ui/base.css';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { App } from '../features/frame/app.tsx';
import { THEME_SCRIPT } from '../features/frame/theme.ts';
import { KEY_SCRIPT } from '../features/live/credentials.ts';

export const metadata: Metadata = { title: { default: 'Codeatlas', template: '%s · Codeatlas' } };

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{THEME_SCRIPT}</script>
        <script>{KEY_SCRIPT}</script>
      </head>
      <body>
        <App>{children}</App>
      </body>
    </html>
  );
}
