import { usePathname } from 'next/navigation';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { holds, useSession } from '../api/use-session';
import { FindingsBadge } from '../findings/findings-badge';
import { Link } from '../navigation/link';
import { sectionGroups, type Section } from '../navigation/sections';
import { InboxBadge } from '../plans/list/inbox-badge';
import classes from './shell.module.css';

const badges: Partial<Record<Section['name'], ReactNode>> = {
  findings: <FindingsBadge />,
  plans: <InboxBadge />,
};

export function SideNavigation({ onNavigate }: { readonly onNavigate?: () => void }): ReactNode {
  const t = useTranslations('shell');
  const session = useSession();
  const here = `/${usePathname().split('/')[1] ?? ''}`;
  return (
    <nav aria-label={t('navigation')} className={classes.sections}>
      {sectionGroups.map((group, index) => (
        <ul key={index}>
          {group
            .filter(({ needs }) => needs === undefined || holds(session, needs))
            .map(({ name, paths, icon: Icon }) => (
              <li key={name}>
                <Link
                  href={paths[0]}
                  className={classes.section}
                  aria-current={paths.includes(here) ? 'page' : undefined}
                  onClick={onNavigate}
                >
                  <Icon size={17} aria-hidden />
                  {t(`sections.${name}`)}
                  {holds(session, 'read') && badges[name]}
                </Link>
              </li>
            ))}
        </ul>
      ))}
    </nav>
  );
}
