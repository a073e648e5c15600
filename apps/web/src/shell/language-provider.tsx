import type { Locale } from '@taintdeck/contract';
import { NextIntlClientProvider } from 'next-intl';
import { useEffect, useMemo, type ReactNode } from 'react';
import { useLanguage } from '../i18n/use-language';
import * as catalogues from './catalogues';

type Messages = { [Feature in keyof typeof catalogues]: (typeof catalogues)[Feature]['en'] };

declare module 'next-intl' {
  interface AppConfig {
    Locale: Locale;
    Messages: Messages;
  }
}

export function LanguageProvider({ children }: { readonly children: ReactNode }): ReactNode {
  const [locale] = useLanguage();
  const messages = useMemo(
    () => Object.fromEntries(Object.entries(catalogues).map(([feature, pair]) => [feature, pair[locale]])),
    [locale],
  );
  useEffect(() => {
    document.documentElement.lang = locale === 'zh' ? 'zh-Hans' : 'en';
  }, [locale]);
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return (
    <NextIntlClientProvider locale={locale} messages={messages} timeZone={timeZone}>
      {children}
    </NextIntlClientProvider>
  );
}
