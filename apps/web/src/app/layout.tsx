import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import '@mantine/spotlight/styles.css';
import '../theme/global.css';
import { ColorSchemeScript } from '@mantine/core';
import type { ReactNode } from 'react';
import { App } from '../shell/app';

export default function RootLayout({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <ColorSchemeScript defaultColorScheme="auto" />
      </head>
      <body>
        <noscript>Taintdeck needs JavaScript. Taintdeck 需要启用 JavaScript。</noscript>
        <App>{children}</App>
      </body>
    </html>
  );
}
