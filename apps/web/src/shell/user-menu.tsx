import { ActionIcon, Menu } from '@mantine/core';
import { IconLogout, IconUserCircle } from '@tabler/icons-react';
import { signOut } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useSession } from '../api/use-session';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';

export function UserMenu(): ReactNode {
  const t = useTranslations('shell');
  const name = useSession().actor?.name ?? '';
  const leave = useAction(signOut, { onSuccess: () => location.assign(links.signIn()) });
  return (
    <Menu position="bottom-end" width={220}>
      <Menu.Target>
        <ActionIcon
          variant="default"
          radius="xl"
          size={28}
          fz="xs"
          fw={600}
          aria-label={t('userMenu', { name })}
        >
          {Array.from(name)[0]?.toUpperCase()}
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{name}</Menu.Label>
        <Menu.Item component={Link} href={links.account()} leftSection={<IconUserCircle size={16} />}>
          {t('account')}
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => leave.mutate({})}>
          {t('signOut')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
