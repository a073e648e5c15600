import { Burger, Drawer, Group } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { usePathname } from 'next/navigation';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useRole } from '../api/use-session';
import { Logo } from '../kit/logo';
import { Page } from '../kit/page';
import { Preferences } from '../kit/preferences';
import { ForbiddenState } from '../kit/states';
import { Palette } from '../palette/palette';
import { MadeUpWeek } from '../sample/made-up-notices';
import { ClusterPicker } from './cluster-picker';
import { LiveIndicator } from './live-indicator';
import { PastBanner } from './past-banner';
import { PastGaps } from './past-gaps';
import { RecordingBanner } from './recording-banner';
import classes from './shell.module.css';
import { SideNavigation } from './side-navigation';
import { TimeControl } from './time-control';
import { useFocusKeeper } from './use-focus-keeper';
import { UserMenu } from './user-menu';

export function Shell({ children }: { readonly children: ReactNode }): ReactNode {
  const t = useTranslations('shell');
  const [drawerOpen, drawer] = useDisclosure();
  const needsNoRole = ['/account', '/help'].includes(usePathname());
  const mayRead = useRole('read');
  useFocusKeeper();
  return (
    <div className={classes.shell}>
      <a href="#content" className={classes.skip}>
        {t('skipToContent')}
      </a>
      <aside className={classes.side}>
        <div className={classes.brand}>
          <Logo />
        </div>
        <SideNavigation />
      </aside>
      <Drawer
        opened={drawerOpen}
        onClose={drawer.close}
        size={260}
        title={<Logo />}
        closeButtonProps={{ 'aria-label': t('closeNavigation') }}
      >
        <SideNavigation onNavigate={drawer.close} />
        <Group p="xs">
          <Preferences />
        </Group>
      </Drawer>
      <div className={classes.body}>
        <header className={classes.top}>
          <div className={classes.header}>
            <Burger hiddenFrom="md" size="sm" onClick={drawer.open} aria-label={t('openNavigation')} />
            <ClusterPicker />
            <TimeControl />
            <Group gap="xs" ml="auto" wrap="nowrap" flex="none">
              <Palette />
              <LiveIndicator />
              <Group visibleFrom="md">
                <Preferences />
              </Group>
              <UserMenu />
            </Group>
          </div>
          <RecordingBanner />
          <PastBanner />
        </header>
        <main id="content" tabIndex={-1} className={classes.main}>
          {mayRead && <MadeUpWeek />}
          {mayRead && <PastGaps />}
          {mayRead || needsNoRole ? (
            children
          ) : (
            <Page title={t('noAccess')}>
              <ForbiddenState>{t('noGrants')}</ForbiddenState>
            </Page>
          )}
        </main>
      </div>
    </div>
  );
}
