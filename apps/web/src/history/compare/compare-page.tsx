'use client';

import { Fieldset, Group, Select, SimpleGrid } from '@mantine/core';
import { IconEqual, IconGitCompare } from '@tabler/icons-react';
import { compareStates } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusters } from '../../api/use-clusters';
import { usePages } from '../../api/use-operation';
import { ClusterNotice } from '../../kit/cluster-notice';
import { GapNotice } from '../../kit/gap-notice';
import { InstantInput } from '../../kit/instant-input';
import { Notice } from '../../kit/notice';
import { Page, Panel } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { EmptyState } from '../../kit/states';
import { useExactTime } from '../../kit/time';
import { instantIn } from '../../navigation/instant-in';
import { links } from '../../navigation/links';
import { useScope } from '../../navigation/use-scope';
import { useUrlState } from '../../navigation/use-url-state';
import { DifferenceTable } from './difference-table';

export function ComparePage(): ReactNode {
  const t = useTranslations('history.compare');
  const history = useTranslations('history');
  const exact = useExactTime();
  const [chosen, choose] = useUrlState({ left: '', leftAt: '', right: '', rightAt: '' });
  const picked = useScope().clusters ?? [];
  const names = useClusters().items.map(({ name }) => name);
  const left = chosen.left || (picked[0] ?? names[0] ?? '');
  const sides = { left, right: chosen.right || left };
  const instants = { leftAt: instantIn(chosen.leftAt), rightAt: instantIn(chosen.rightAt) };
  const oneCluster = sides.left === sides.right;
  const ready = left !== '' && (!oneCluster || instants.leftAt !== instants.rightAt);
  const pages = usePages(compareStates, { ...sides, ...instants }, { topics: ['changes'], enabled: ready });
  const headerOf = (side: 'left' | 'right'): string => {
    const at = instants[`${side}At`];
    return `${sides[side]} · ${at === undefined ? t('now') : exact(at)}`;
  };
  return (
    <Page
      title={t('title')}
      description={t('description')}
      parents={[{ label: history('title'), href: links.history() }]}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {(['left', 'right'] as const).map((side) => (
          <Fieldset key={side} legend={t(side)} bg="transparent" miw={0} pt={4} px={14} pb={14}>
            <Group align="flex-end" gap="xs">
              <Select
                flex="1 1 140px"
                label={history('cluster')}
                searchable
                allowDeselect={false}
                comboboxProps={{ keepMounted: false }}
                data={[...new Set([...names, sides[side]])].filter(Boolean)}
                value={sides[side] || null}
                onChange={(name) => choose({ [side]: name ?? '' })}
              />
              <InstantInput
                flex="1 1 200px"
                label={t('at')}
                value={chosen[`${side}At`]}
                onChange={(at) => choose({ [`${side}At`]: at }, { replace: true })}
              />
            </Group>
          </Fieldset>
        ))}
      </SimpleGrid>
      <ClusterNotice clusters={[sides.left, sides.right]} />
      {ready && <GapNotice gaps={pages.data?.gaps} />}
      {ready && pages.data && pages.data.unknownKinds.length > 0 && (
        <Notice tone="warn">{t('unknownKinds', { kinds: pages.data.unknownKinds.join(', ') })}</Notice>
      )}
      {ready ? (
        <QueryBoundary
          query={pages}
          empty={
            <EmptyState icon={IconEqual} title={t(pages.data?.gaps ? 'sameAsRecorded' : 'same')}>
              {t(oneCluster ? 'byNode' : 'byPool')}
            </EmptyState>
          }
        >
          {({ total }) => (
            <Panel
              title={t('count', { count: total })}
              description={t(oneCluster ? 'byNode' : 'byPool')}
              flush
            >
              <DifferenceTable
                pages={pages}
                clusters={sides}
                headers={{ left: headerOf('left'), right: headerOf('right') }}
              />
            </Panel>
          )}
        </QueryBoundary>
      ) : (
        <EmptyState icon={IconGitCompare} title={t('choose')}>
          {t('chooseHint')}
        </EmptyState>
      )}
    </Page>
  );
}
