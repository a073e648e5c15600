import type { RecordGap } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { Notice } from './notice';

const gapsShown = 3;

/** Says that what follows is the last that was seen, and not what was so. */
export function GapNotice({ gaps = [] }: { readonly gaps: readonly RecordGap[] | undefined }): ReactNode {
  const t = useTranslations('kit');
  const sentence = useReason();
  if (gaps.length === 0) return null;
  const others = new Set(gaps.slice(gapsShown).map(({ cluster }) => cluster));
  return (
    <Notice tone="warn">
      {gaps.slice(0, gapsShown).map(({ cluster, kind, from, reason }) => (
        <div key={`${cluster} ${kind ?? ''} ${from}`}>{sentence(reason)}</div>
      ))}
      {others.size > 0 && t('alsoUnwatched', { clusters: [...others].join(', ') })}
    </Notice>
  );
}
