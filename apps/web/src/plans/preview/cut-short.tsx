import { longestList, type Omitted } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '../../kit/notice';

export function CutShort({ omitted }: { readonly omitted: Omitted }): ReactNode {
  const t = useTranslations('planPreview');
  return omitted.length > 0 && <Notice>{t('cutShort', { limit: longestList.ofImpact })}</Notice>;
}
