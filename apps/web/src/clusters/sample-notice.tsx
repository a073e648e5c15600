import { removeSampleFleet } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useClusters } from '../api/use-clusters';
import { ActionButton } from '../kit/action-button';
import { Notice } from '../kit/notice';

export function SampleNotice(): ReactNode {
  const t = useTranslations('clusters');
  const remove = useAction(removeSampleFleet, { done: t('sampleRemoved') });
  const count = useClusters().items.filter(({ source }) => source === 'sample').length;
  if (count === 0) return null;
  return (
    <Notice
      tone="neutral"
      action={
        <ActionButton
          needs="admin"
          variant="default"
          size="compact-xs"
          loading={remove.isPending}
          onClick={() => remove.mutate({})}
        >
          {t('removeSample')}
        </ActionButton>
      }
    >
      {t('sampleNotice', { count })}
    </Notice>
  );
}
