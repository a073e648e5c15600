import { Paper, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { IconCamera, IconFlask, IconHexagons, IconPlugConnected, type Icon } from '@tabler/icons-react';
import { addSampleFleet } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useRole } from '../api/use-session';
import { ActionButton } from '../kit/action-button';
import { EmptyState } from '../kit/states';
import { links } from '../navigation/links';

/** The three ways to a first cluster. */
export function FirstRun(): ReactNode {
  const t = useTranslations('clusters.firstRun');
  const addSample = useAction(addSampleFleet);
  if (!useRole('admin')) {
    return (
      <EmptyState icon={IconHexagons} title={t('noneVisible')}>
        {t('askAdmin')}
      </EmptyState>
    );
  }
  const way = (name: 'connect' | 'snapshot' | 'sample', Icon: Icon, action: ReactNode): ReactNode => (
    <Paper withBorder radius={8} p="lg" bd="1px solid var(--td-border)">
      <Stack gap={6} h="100%" align="flex-start">
        <Icon size={22} color="var(--td-muted)" aria-hidden />
        <Title order={2}>{t(`${name}.title`)}</Title>
        <Text c="dimmed" flex={1} mb="xs">
          {t(`${name}.text`)}
        </Text>
        {action}
      </Stack>
    </Paper>
  );
  return (
    <Stack gap="sm" maw={1040}>
      <Text c="dimmed">{t('welcome')}</Text>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        {way(
          'connect',
          IconPlugConnected,
          <ActionButton needs="admin" href={links.addCluster()}>
            {t('connect.action')}
          </ActionButton>,
        )}
        {way(
          'snapshot',
          IconCamera,
          <ActionButton needs="admin" variant="default" href={links.addCluster({ from: 'snapshot' })}>
            {t('snapshot.action')}
          </ActionButton>,
        )}
        {way(
          'sample',
          IconFlask,
          <ActionButton
            needs="admin"
            variant="default"
            loading={addSample.isPending}
            onClick={() => addSample.mutate({})}
          >
            {t('sample.action')}
          </ActionButton>,
        )}
      </SimpleGrid>
    </Stack>
  );
}
