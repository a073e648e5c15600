import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { ActionButton } from '../kit/action-button';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';

export function WhatIfNode({
  cluster,
  name,
}: {
  readonly cluster: string;
  readonly name: string;
}): ReactNode {
  const t = useTranslations('whatIf');
  const { at } = useScope();
  return (
    <ActionButton
      needs="read"
      variant="default"
      refusal={at !== undefined && t('pastDetail')}
      href={links.whatIf({ in: cluster, node: name })}
    >
      {t('link.label')}
    </ActionButton>
  );
}
