import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { releaseNode, type Plan, type PlanStep } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { api, queryClient } from '../../api/client';
import { ConfirmDialog } from '../../kit/dialog';
import { PlanButton } from '../plan-button';

export function ReleaseAll({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planRun.releaseAll');
  // As they were when the dialog opened: a node that has emptied since has not been worked on.
  const [named, setNamed] = useState<readonly PlanStep[] | null>(null);
  const empty = plan.steps.filter(({ phase }) => phase === 'out');
  const release = useMutation({
    mutationFn: async (steps: readonly PlanStep[]) => {
      for (const { cluster, subject } of steps)
        await api.call(releaseNode, { params: { id: plan.id }, body: { cluster, node: subject.name } });
    },
    onSuccess: () => setNamed(null),
    onSettled: () => void queryClient.invalidateQueries(),
  });
  return (
    <>
      {(plan.rolling?.batch ?? 1) > 1 && (
        <PlanButton
          plan={plan}
          name="release"
          refusal={empty.length === 0 && t('noneEmpty')}
          onClick={() => setNamed(empty)}
        >
          {t('button')}
        </PlanButton>
      )}
      {named && (
        <ConfirmDialog
          opened
          title={t('title')}
          confirmLabel={t('confirm', { count: named.length })}
          action={release}
          onConfirm={() => release.mutate(named)}
          onClose={() => setNamed(null)}
        >
          <Text fw={500}>{named.map(({ subject }) => subject.name).join(', ')}</Text>
          <Text>{t('text')}</Text>
        </ConfirmDialog>
      )}
    </>
  );
}
