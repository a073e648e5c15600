import { Group } from '@mantine/core';
import type { NodeGroup } from '@taintdeck/contract';
import { formatTaint, type Taint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TaintList } from '../kit/chips';
import { Tag } from '../kit/status';
import { Kind } from './names';

const lackedBy = (group: NodeGroup, taints: readonly Taint[]): Taint[] =>
  taints.filter((taint) => !group.taints.some((own) => formatTaint(own) === formatTaint(taint)));

/** How a group differs from the largest group of its pool, which bears the same name. */
export function GroupTraits({
  group,
  among,
}: {
  readonly group: NodeGroup;
  readonly among: readonly NodeGroup[];
}): ReactNode {
  const t = useTranslations('verdict');
  const [usual, other] = among
    .filter(({ pool }) => pool === group.pool)
    .toSorted((a, b) => b.nodeCount - a.nodeCount);
  if (!usual || !other || usual.id === group.id) return null;
  const differences = { with: lackedBy(usual, group.taints), without: lackedBy(group, usual.taints) };
  return (
    <>
      {(['with', 'without'] as const).map(
        (side) =>
          differences[side].length > 0 && (
            <Group key={side} gap={6} wrap="nowrap" align="baseline" maw="100%">
              <Kind>{t(`traits.${side}`)}</Kind>
              <TaintList taints={differences[side]} limit={2} />
            </Group>
          ),
      )}
      {group.unschedulable !== usual.unschedulable && (
        <Tag>{t(group.unschedulable ? 'cordoned' : 'traits.uncordoned')}</Tag>
      )}
    </>
  );
}
