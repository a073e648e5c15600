'use client';

import { Button } from '@mantine/core';
import { dedicatePool } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { CodeBlock } from '../kit/code-block';
import { Notice } from '../kit/notice';
import { Page, Panel } from '../kit/page';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { DedicateForm } from './dedicate-form';

export function DedicatePage(): ReactNode {
  const t = useTranslations('rules');
  const { data, error, isPending, mutate } = useAction(dedicatePool, { inlineError: true });
  return (
    <Page
      narrow
      title={t('dedicate')}
      description={t('dedicateHint')}
      parents={[{ label: t('title'), href: links.rules() }]}
    >
      {data ? (
        <>
          <Notice tone="good">{t('dedicated', { name: data.rule.name })}</Notice>
          {data.plan.strategy === 'drain' && <Notice>{t('drains')}</Notice>}
          <Panel title={t('pinning')} description={t('pinningHint')}>
            <CodeBlock label={t('pinning')} code={data.pinning} />
          </Panel>
          <div>
            <Button component={Link} href={links.plan(data.plan.id)}>
              {t('reviewPlan')}
            </Button>
          </div>
        </>
      ) : (
        <DedicateForm error={error} saving={isPending} onSubmit={(body) => mutate({ body })} />
      )}
    </Page>
  );
}
