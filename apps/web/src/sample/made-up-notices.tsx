import { Anchor, Box } from '@mantine/core';
import { usePathname } from 'next/navigation';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '../kit/notice';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useSamples } from './use-samples';

const pagesOfTheWeek = [links.history(), links.compare(), links.plans()];

/** Above every page that lists plans or history, or shows a past instant. */
export function MadeUpWeek(): ReactNode {
  const t = useTranslations('sample');
  const [samples, path, { at }] = [useSamples(), usePathname(), useScope()];
  if (samples === 'none' || (at === undefined && !pagesOfTheWeek.includes(path))) return null;
  return (
    <Box mb="md">
      <Notice tone="neutral">{t('week')}</Notice>
    </Box>
  );
}

export function MadeUpChange(): ReactNode {
  return <Notice tone="neutral">{useTranslations('sample')('change')}</Notice>;
}

export function MadeUpPlan(): ReactNode {
  const t = useTranslations('sample');
  return (
    <Notice tone="neutral">
      {t.rich('plan', {
        code: (text) => <code>{text}</code>,
        connect: (text) => (
          <Anchor component={Link} underline="always" href={links.addCluster()}>
            {text}
          </Anchor>
        ),
      })}
    </Notice>
  );
}
