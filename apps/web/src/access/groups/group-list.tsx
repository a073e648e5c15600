import { Button, Group as Row, Menu, Text } from '@mantine/core';
import { IconPlus, IconUsersGroup } from '@tabler/icons-react';
import { removeGroup, type Group } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import type { Column } from '../../kit/data-table';
import { ConfirmDialog } from '../../kit/dialog';
import { EmptyState } from '../../kit/states';
import { Tag } from '../../kit/status';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import classes from '../access.module.css';
import { GrantList } from '../grants/grant-sentence';
import { HolderTable } from '../holder-table';
import { RowMenu } from '../row-menu';
import { useGroups } from '../use-holders';
import { GroupDialog } from './group-dialog';

const membersShown = 4;

function Members({ group: { name, members } }: { readonly group: Group }): ReactNode {
  const t = useTranslations('access');
  const kit = useTranslations('kit');
  if (members.length === 0) return <Text c="dimmed">{t('groups.noMembers')}</Text>;
  return (
    <Row gap={4}>
      {members.slice(0, membersShown).map((member) => (
        <Tag key={member}>{member}</Tag>
      ))}
      {members.length > membersShown && (
        <Link href={links.access({ tab: 'users', search: name })}>
          {kit('more', { count: members.length - membersShown })}
        </Link>
      )}
    </Row>
  );
}

export function GroupList(): ReactNode {
  const t = useTranslations('access');
  const groups = useGroups();
  const [editing, setEditing] = useState<{ group?: Group } | null>(null);
  const [removing, setRemoving] = useState<string | null>(null);
  const remove = useAction(removeGroup, { inlineError: true, onSuccess: () => setRemoving(null) });
  const columns: Column<Group>[] = [
    {
      id: 'name',
      header: t('name'),
      width: '20%',
      sortBy: ({ name }) => name,
      cell: ({ name }) => <span className={classes.name}>{name}</span>,
    },
    { id: 'grants', header: t('grants'), cell: ({ grants }) => <GrantList grants={grants} /> },
    {
      id: 'members',
      header: t('groups.members'),
      width: '24%',
      secondary: true,
      sortBy: ({ members }) => members.length,
      cell: (group) => <Members group={group} />,
    },
    {
      id: 'actions',
      header: t('actions'),
      width: 48,
      unlabelled: true,
      cell: (group) => (
        <RowMenu name={group.name}>
          <Menu.Item onClick={() => setEditing({ group })}>{t('edit')}</Menu.Item>
          <Menu.Item color="red" onClick={() => setRemoving(group.name)}>
            {t('groups.remove')}
          </Menu.Item>
        </RowMenu>
      ),
    },
  ];
  return (
    <>
      <HolderTable
        label={t('tabs.groups')}
        searchLabel={t('groups.search')}
        query={groups}
        rows={groups.items}
        columns={columns}
        textsOf={({ name, members }) => [name, ...members]}
        actions={
          <Button leftSection={<IconPlus size={14} />} onClick={() => setEditing({})}>
            {t('groups.add')}
          </Button>
        }
        empty={
          <EmptyState icon={IconUsersGroup} title={t('groups.none')}>
            {t('groups.noneText')}
          </EmptyState>
        }
      />
      {editing && <GroupDialog {...editing} onClose={() => setEditing(null)} />}
      {removing !== null && (
        <ConfirmDialog
          opened
          danger
          title={t('groups.removeTitle', { name: removing })}
          confirmLabel={t('groups.remove')}
          action={remove}
          onConfirm={() => remove.mutate({ params: { name: removing } })}
          onClose={() => setRemoving(null)}
        >
          <Text>{t('groups.removeText')}</Text>
        </ConfirmDialog>
      )}
    </>
  );
}
