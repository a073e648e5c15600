import { CloseButton, Group, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import type { Pool } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { useNavigate } from '../navigation/link';
import { nodeEdits, taintEditAddress, type NodeEdit } from '../navigation/taint-handover';
import classes from './nodes.module.css';
import type { NodesView } from './use-nodes-view';
import { nodeNamesIn } from './use-shown-nodes';
import { WhatIfSelected } from './what-if-selected';

export interface PoolsInView {
  readonly view: NodesView;
  /** As the filters leave them. */
  readonly pools: readonly Pool[];
  /** The same pool with all of its nodes, once that is known. */
  readonly wholeOf: (pool: Pool) => Pool | undefined;
}

export function SelectionActions({ view, pools, wholeOf }: PoolsInView): ReactNode {
  const t = useTranslations('nodes');
  const sentence = useReason();
  const navigate = useNavigate();
  const count = view.selection.countIn(pools);
  const edit = useMutation({
    mutationFn: async (name: NodeEdit) => {
      const targets = await view.selection.targetsIn(
        pools,
        (pool) => wholeOf(pool)?.nodeCount === pool.nodeCount,
        (pool) => nodeNamesIn(pool, view.filter),
      );
      navigate(taintEditAddress({ targets, ...nodeEdits[name] }));
    },
    onError: (error) =>
      notifications.show({ message: sentence(error), color: 'red', withCloseButton: false }),
  });
  const button = (name: NodeEdit): ReactNode => (
    <ActionButton
      needs="edit"
      variant={name === 'editTaints' ? 'filled' : 'default'}
      refusal={count.nodes === 0 && t('selectFirst')}
      loading={edit.isPending && edit.variables === name}
      onClick={() => edit.mutate(name)}
    >
      {t(name)}
    </ActionButton>
  );
  return (
    <>
      <Group gap={2} role="status">
        {count.nodes > 0 && (
          <>
            <Text fw={500}>{t('selected', count)}</Text>
            <CloseButton aria-label={t('clearSelection')} onClick={() => view.select([])} />
          </>
        )}
      </Group>
      <div className={classes.edits} data-idle={count.nodes === 0}>
        <WhatIfSelected view={view} pools={pools} wholeOf={wholeOf} />
        {button('cordon')}
        {button('uncordon')}
        {button('maintain')}
        {button('editTaints')}
      </div>
    </>
  );
}
