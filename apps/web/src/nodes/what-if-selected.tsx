import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { mostNamesInLoss } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { useNavigate } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import type { PoolsInView } from './selection-actions';
import { nodeNamesIn } from './use-shown-nodes';

/** Leads from the ticked rows of the Nodes screen to the impact of their loss. */
export function WhatIfSelected({ view, pools, wholeOf }: PoolsInView): ReactNode {
  const t = useTranslations('whatIf');
  const { at } = useScope();
  const sentence = useReason();
  const navigate = useNavigate();
  const { clusters } = view.selection.countIn(pools);
  const open = useMutation({
    mutationFn: async () => {
      const targets = await view.selection.targetsIn(
        pools,
        (one) => wholeOf(one)?.nodeCount === one.nodeCount,
        (one) => nodeNamesIn(one, view.filter),
      );
      const cluster = targets[0]?.clusters[0];
      const pool = pools
        .filter((one) => one.cluster === cluster && targets.some(({ selector }) => selector === one.selector))
        .map(({ name }) => name);
      const node = targets.flatMap((target) => target.nodes ?? []);
      if (node.length > mostNamesInLoss) throw new Error(t('link.tooMany', { limit: mostNamesInLoss }));
      navigate(links.whatIf({ in: cluster, pool, node }));
    },
    onError: (error) =>
      notifications.show({ message: sentence(error), color: 'red', withCloseButton: false }),
  });
  return (
    <ActionButton
      needs="read"
      variant="default"
      refusal={at === undefined ? clusters !== 1 && t('link.oneCluster') : t('pastDetail')}
      loading={open.isPending}
      onClick={() => open.mutate()}
    >
      {t('link.label')}
    </ActionButton>
  );
}
