import { Button, Group, Text } from '@mantine/core';
import type { AccessEntry } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { useActorLabel } from '../../i18n/use-actor-label';
import { DataTable, type Column, type LoadMore } from '../../kit/data-table';
import { Status, Tag } from '../../kit/status';
import { Time } from '../../kit/time';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import classes from '../access.module.css';
import { EntryDialog } from './entry-dialog';

interface EntryTableProps extends ComponentProps<typeof LoadMore> {
  readonly entries: readonly AccessEntry[];
}

function Target({
  entry: { action, target, cluster, namespace },
}: {
  readonly entry: AccessEntry;
}): ReactNode {
  const plan = useTranslations('plans')('plan');
  return (
    <Group gap={6} miw={{ sm: 170 }} className={classes.sentence}>
      {target !== null && action.startsWith('plan.') ? (
        <Link href={links.plan(target)} title={target}>
          {plan} {target.slice(0, 8)}
        </Link>
      ) : (
        target
      )}
      {cluster !== null && cluster !== target && <Tag>{cluster}</Tag>}
      {namespace !== null && <Tag>{namespace}</Tag>}
    </Group>
  );
}

export function EntryTable({ entries, pages }: EntryTableProps): ReactNode {
  const t = useTranslations('access');
  const kit = useTranslations('kit');
  const actorLabel = useActorLabel();
  const [opened, setOpened] = useState<AccessEntry | null>(null);
  const columns: Column<AccessEntry>[] = [
    { id: 'at', header: t('log.when'), width: 200, cell: ({ at }) => <Time at={at} exact /> },
    {
      id: 'actor',
      header: t('log.who'),
      cell: ({ actor }) =>
        actor.type === 'anonymous' ? (
          <Text c="dimmed">{t('log.anonymous')}</Text>
        ) : (
          <Group gap={6} miw={{ sm: 110 }} className={classes.sentence}>
            {actorLabel(actor)}
          </Group>
        ),
    },
    {
      id: 'action',
      header: t('log.action'),
      cell: ({ action }) => (
        <Text ff="monospace" size="xs" style={{ whiteSpace: 'nowrap' }}>
          {action}
        </Text>
      ),
    },
    { id: 'target', header: t('log.target'), cell: (entry) => <Target entry={entry} /> },
    {
      id: 'outcome',
      header: t('log.outcome'),
      width: 100,
      cell: ({ outcome }) =>
        outcome === 'refused' ? (
          <Status tone="warn">{t('log.refused')}</Status>
        ) : (
          <Text c="dimmed">{t('log.done')}</Text>
        ),
    },
    {
      id: 'address',
      header: t('log.address'),
      secondary: true,
      cell: ({ address }) => <Text c="dimmed">{address}</Text>,
    },
    {
      id: 'details',
      header: kit('details'),
      width: 80,
      unlabelled: true,
      cell: (entry) => (
        <Button variant="subtle" size="compact-xs" onClick={() => setOpened(entry)}>
          {kit('details')}
        </Button>
      ),
    },
  ];
  return (
    <>
      <DataTable
        stacked="paired"
        label={t('tabs.log')}
        columns={columns}
        rows={entries}
        rowKey={({ id }) => id}
        pages={pages}
      />
      {opened && <EntryDialog entry={opened} onClose={() => setOpened(null)} />}
    </>
  );
}
