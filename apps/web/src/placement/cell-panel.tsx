import { Anchor, Divider, Group, Stack, Text, Title } from '@mantine/core';
import { explainCell, type NodeGroup } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { QueryBoundary } from '../kit/query-boundary';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { isFit } from '../verdict/fit';
import { isClosedNow, PlacementStatus } from '../verdict/fit-now';
import { GroupParts } from '../verdict/group-parts';
import { NameList, useGroupName } from '../verdict/names';
import { verdictTopics } from '../verdict/topics';
import { UnknownParts } from '../verdict/unknown-parts';
import type { WorkloadName } from './workload-key';

interface CellPanelProps {
  readonly cluster: string;
  readonly workload: WorkloadName;
  readonly group: NodeGroup;
  readonly comparable: boolean;
}

export function CellPanel({ cluster, workload, group, comparable }: CellPanelProps): ReactNode {
  const t = useTranslations('placement');
  const words = useTranslations('verdict');
  const { at } = useScope();
  const place = useGroupName()(group);
  const params = { cluster, at, ...workload, group: group.id, node: group.node ?? undefined };
  const query = useOperation(explainCell, params, { topics: verdictTopics });
  return (
    <div>
      <Title order={2} mb={6}>
        {t('cellTitle', { workload: workload.name, place })}
      </Title>
      <QueryBoundary query={query}>
        {({ cell, parts }) => (
          <Stack gap="xs">
            <Group gap={8}>
              <PlacementStatus placement={{ group, cell, parts }} pill />
              {cell.running !== null && !group.emptyPool && (
                <Text size="xs" c="dimmed">
                  {words('running', { count: cell.running })}
                </Text>
              )}
            </Group>
            {isClosedNow({ parts }) ? (
              <Text>{words('notNowHint')}</Text>
            ) : (
              isFit(cell.fit) &&
              cell.fit !== 'fits' &&
              parts.length === 1 &&
              !group.emptyPool && <Text>{words(`fitHints.${cell.fit}`)}</Text>
            )}
            <GroupParts cluster={cluster} workload={workload} placement={{ group, cell, parts }} />
            <UnknownParts unknown={parts.find(({ verdict }) => verdict.now)?.verdict.now?.notJudged} />
            <Divider />
            {parts.length === 1 && parts[0] && (
              <Text component="div" size="xs" c="dimmed">
                <NameList
                  names={parts[0].nodes}
                  total={parts[0].nodeCount}
                  hrefOf={(node) => links.node(cluster, node)}
                />
              </Text>
            )}
            <Group gap="md">
              <Anchor component={Link} href={links.workload(cluster, workload)}>
                {t('openWorkload')}
              </Anchor>
              {comparable && (
                <Anchor component={Link} href={links.placement({ compare: subjectKey(workload) })}>
                  {words('compare')}
                </Anchor>
              )}
            </Group>
          </Stack>
        )}
      </QueryBoundary>
    </div>
  );
}
