'use client';

import { MantineProvider } from '@mantine/core';
import { useMounted } from '@mantine/hooks';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { Suspense, type ReactNode } from 'react';
import { queryClient } from '../api/client';
import { theme, themeVariables } from '../theme/theme';
import { LanguageProvider } from './language-provider';
import { SessionGate } from './session-gate';

/** Nothing is rendered at build time: every page depends on the reader's language, session and address. */
export function App({ children }: { readonly children: ReactNode }): ReactNode {
  if (!useMounted()) return null;
  return (
    <MantineProvider theme={theme} cssVariablesResolver={themeVariables} defaultColorScheme="auto">
      <LanguageProvider>
        <QueryClientProvider client={queryClient}>
          <Notifications />
          <Suspense>
            <SessionGate>{children}</SessionGate>
          </Suspense>
        </QueryClientProvider>
      </LanguageProvider>
    </MantineProvider>
  );
}
