import { Group, Stack, Text, Title } from '@mantine/core';
import type { SourcedToleration, WorkloadView } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TolerationDiff } from '../kit/list-diff';
import { Panel } from '../kit/page';
import { Status } from '../kit/status';
import { NameList } from '../verdict/names';
import { Sourced } from '../verdict/tolerations';
import classes from './workload.module.css';

const bare = (list: readonly SourcedToleration[]): SourcedToleration['toleration'][] =>
  list.map(({ toleration }) => toleration);

/** The template against the live pods. */
export function TolerationLists({ view }: { readonly view: WorkloadView }): ReactNode {
  const t = useTranslations('workload.tolerations');
  const { tolerations, liveTolerations: live, specSource } = view;
  return (
    <Panel title={t('title')} description={t('hint')}>
      <div className={classes.lists}>
        <Stack gap={6} miw={0}>
          <Title order={3}>{t(specSource === 'template' ? 'next' : 'fromPod')}</Title>
          <SourcedList list={tolerations} />
        </Stack>
        <Stack gap={6} miw={0}>
          <Title order={3}>{t('live')}</Title>
          {!live?.length && <Text c="dimmed">{t(live === null ? 'podsUnknown' : 'noPods')}</Text>}
          {live?.map(({ pods, podCount: count, asTemplate, tolerations: stored }) => (
            <Stack key={pods[0]} gap={6} mb="xs">
              <Group gap="2px 8px">
                <Status tone={asTemplate ? 'good' : 'warn'}>
                  {t(asTemplate ? 'same' : 'different', { count })}
                </Status>
                <Text size="xs" c="dimmed">
                  <NameList names={pods} total={count} />
                </Text>
              </Group>
              {!asTemplate && (
                <>
                  <SourcedList list={stored} />
                  <Text size="xs" c="dimmed">
                    {t('replacement')}
                  </Text>
                  <TolerationDiff before={bare(stored)} after={bare(tolerations)} />
                </>
              )}
            </Stack>
          ))}
        </Stack>
      </div>
    </Panel>
  );
}

function SourcedList({ list }: { readonly list: readonly SourcedToleration[] }): ReactNode {
  const none = useTranslations('verdict')('none');
  if (list.length === 0) return <Text c="dimmed">{none}</Text>;
  return list.map((sourced) => <Sourced key={sourced.index} {...sourced} />);
}
