import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Page } from '../kit/page';
import { ErrorState } from '../kit/states';

export function CrashPage({ error }: { readonly error: Error }): ReactNode {
  return (
    <Page title={useTranslations('shell')('crashed')}>
      <ErrorState error={error} onRetry={() => location.reload()} />
    </Page>
  );
}
