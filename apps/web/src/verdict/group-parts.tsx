import { Group, Stack, Text } from '@mantine/core';
import { isClosed, type GroupPlacement } from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { EditTolerations } from './edit-tolerations';
import { FitStatus } from './fit';
import { NotNow } from './fit-now';
import { NameList } from './names';
import { links } from '../navigation/links';
import { VerdictLines } from './verdict-lines';

interface GroupPartsProps {
  readonly cluster: string;
  readonly workload: Subject;
  readonly placement: GroupPlacement;
  /** False leaves out the buttons that add tolerations. */
  readonly proposes?: boolean;
}

/** A group's verdict, or each of them where selectors split it. */
export function GroupParts({
  cluster,
  workload,
  placement: { group, parts },
  proposes = true,
}: GroupPartsProps): ReactNode {
  const t = useTranslations('verdict');
  return (
    <Stack gap="sm">
      {parts.map(({ nodeCount, nodes, verdict }, index) => (
        <Stack key={index} gap={8} align="flex-start">
          {parts.length > 1 && (
            <Group gap={8}>
              {isClosed(verdict.now) ? <NotNow /> : <FitStatus fit={verdict.fit} />}
              <Text component="div" size="xs" c="dimmed">
                <NameList names={nodes} total={nodeCount} hrefOf={(node) => links.node(cluster, node)} />
              </Text>
            </Group>
          )}
          <VerdictLines verdict={verdict} group={group} />
          {proposes && verdict.fix.length > 0 && (
            <EditTolerations cluster={cluster} workload={workload} add={verdict.fix}>
              {t('addMissing', { count: verdict.fix.length })}
            </EditTolerations>
          )}
        </Stack>
      ))}
    </Stack>
  );
}
