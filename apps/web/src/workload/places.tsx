import { Group, Stack, Text } from '@mantine/core';
import type { GroupPlacement, WorkloadView } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { LoadMore } from '../kit/data-table';
import { Panel } from '../kit/page';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import type { WorkloadName } from '../placement/workload-key';
import { fitLooks } from '../verdict/fit';
import { PlacementStatus } from '../verdict/fit-now';
import { GroupParts } from '../verdict/group-parts';
import { GroupTraits } from '../verdict/group-traits';
import { GroupSize, useGroupName } from '../verdict/names';
import classes from './workload.module.css';

const groupsAtATime = 20;

/** Where it runs comes first, then where it comes nearest to fitting. */
const rankOf = ({ cell }: GroupPlacement): number =>
  Object.keys(fitLooks).indexOf(cell.fit) - (cell.running ? 10 : 0);

interface PlacesProps {
  readonly view: WorkloadView;
  readonly workload: WorkloadName;
}

export function Places({ view, workload }: PlacesProps): ReactNode {
  const t = useTranslations('workload');
  const words = useTranslations('verdict');
  const nameOf = useGroupName();
  const { cluster } = view;
  const [shown, setShown] = useState(groupsAtATime);
  // Beside fixes that were proven for its Pending pods, one that merely lifts a taint would mislead.
  const proposes = !view.pending?.length;
  const allGroups = view.groups.map(({ group }) => group);
  const groups = view.groups.toSorted((a, b) => rankOf(a) - rankOf(b));
  return (
    <Panel title={t('places')} description={t('placesHint')} flush>
      <ul className={classes.places}>
        {groups.slice(0, shown).map(({ group, cell, parts }) => (
          <li key={group.id}>
            <Stack gap={2} align="flex-start" miw={0}>
              <Group gap="0 6px" align="baseline">
                <Link
                  href={links.placement({
                    in: cluster,
                    unfold: group.id,
                    row: subjectKey(workload),
                    column: group.id,
                  })}
                  title={group.name}
                >
                  {nameOf(group)}
                </Link>
                <GroupSize group={group} />
              </Group>
              <GroupTraits group={group} among={allGroups} />
            </Stack>
            <Stack gap={2} align="flex-start">
              <PlacementStatus placement={{ group, cell, parts }} />
              {cell.running ? <Text size="xs">{words('running', { count: cell.running })}</Text> : null}
            </Stack>
            <GroupParts
              cluster={cluster}
              workload={workload}
              proposes={proposes}
              placement={{ group, cell, parts }}
            />
          </li>
        ))}
        {groups.length === 0 && <li>{t('noNodes')}</li>}
      </ul>
      <LoadMore
        pages={{
          hasMore: groups.length > shown,
          loadingMore: false,
          loadMore: () => setShown(shown + groupsAtATime),
        }}
      />
    </Panel>
  );
}
