'use client';

import { Button } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Page } from '../kit/page';
import { EmptyState } from '../kit/states';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';

export function NotFoundPage(): ReactNode {
  const t = useTranslations('shell');
  return (
    <Page title={t('notFound')}>
      <EmptyState
        title={t('noSuchPage')}
        action={
          <Button component={Link} href={links.fleet()} variant="default">
            {t('toFleet')}
          </Button>
        }
      />
    </Page>
  );
}
