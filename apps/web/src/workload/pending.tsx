import { SimpleGrid, Stack, Text, Title } from '@mantine/core';
import type { PendingPods, WorkloadView } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { CodeBlock } from '../kit/code-block';
import { Panel } from '../kit/page';
import { Time } from '../kit/time';
import { EditTolerations } from '../verdict/edit-tolerations';
import { GroupTraits } from '../verdict/group-traits';
import { Lines } from '../verdict/line';
import { Kind, NameList, useGroupName } from '../verdict/names';
import { BlockerLine } from '../verdict/verdict-lines';

interface PendingProps {
  readonly view: WorkloadView;
  readonly pending: PendingPods;
}

export function Pending({ view, pending }: PendingProps): ReactNode {
  const t = useTranslations('workload.pending');
  const words = useTranslations('verdict');
  const sentence = useReason();
  const nameOf = useGroupName();
  const { pods, podCount, since, why, obstacles, fix, fixYaml } = pending;
  const allGroups = view.groups.map(({ group }) => group);
  return (
    <Panel
      title={t('title', { count: podCount })}
      description={
        <>
          <NameList names={pods} total={podCount} />
          {since !== null && <> · {t.rich('created', { time: () => <Time at={since} /> })}</>}
        </>
      }
    >
      <SimpleGrid cols={{ base: 1, md: fixYaml === null ? 1 : 2 }} spacing="lg">
        <Stack gap="sm" miw={0}>
          <Text fw={500}>{sentence(why)}</Text>
          {obstacles.map(({ group, nodeCount, blockers }, index) => (
            <Stack key={index} gap={4} align="flex-start">
              <Title order={3}>
                {nameOf(group)} <Kind>{words('nodes', { count: nodeCount })}</Kind>
              </Title>
              <GroupTraits group={group} among={allGroups} />
              <Lines>
                {blockers.map((blocker, place) => (
                  <BlockerLine key={place} blocker={blocker} />
                ))}
              </Lines>
            </Stack>
          ))}
        </Stack>
        {fixYaml !== null && (
          <Stack gap={8} miw={0}>
            <Title order={3}>{t('fix')}</Title>
            <CodeBlock label={t('fix')} code={fixYaml} />
            <Text size="xs" c="dimmed">
              {t('fixHint')}
            </Text>
            <div>
              <EditTolerations cluster={view.cluster} workload={view.workload} add={fix} primary>
                {words('addMissing', { count: fix.length })}
              </EditTolerations>
            </div>
          </Stack>
        )}
      </SimpleGrid>
    </Panel>
  );
}
