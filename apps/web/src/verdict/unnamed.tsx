import { Button } from '@mantine/core';
import { IconZoomQuestion } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Page } from '../kit/page';
import { EmptyState } from '../kit/states';
import { Link } from '../navigation/link';

/** For an address that was cut short, and so does not say what to show. */
export function Unnamed({
  list,
}: {
  readonly list: { readonly label: string; readonly href: string };
}): ReactNode {
  const kit = useTranslations('kit');
  const t = useTranslations('verdict');
  return (
    <Page title={kit('notFound')}>
      <EmptyState
        icon={IconZoomQuestion}
        title={t('unnamed')}
        action={
          <Button variant="default" component={Link} href={list.href}>
            {list.label}
          </Button>
        }
      />
    </Page>
  );
}
