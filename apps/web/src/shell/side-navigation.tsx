import { usePathname } from 'next/navigation';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Link } from '../navigation/link';
import { holds, useSession } from '../session/use-session';
import { sectionGroups } from './sections';
import classes from './shell.module.css';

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
            .map(({ name, paths, icon: Icon, badge: Badge }) => (
              <li key={name}>
                <Link
                  href={paths[0]}
                  className={classes.section}
                  aria-current={paths.includes(here) ? 'page' : undefined}
                  onClick={onNavigate}
                >
                  <Icon size={17} aria-hidden />
                  {t(`sections.${name}`)}
                  {Badge && holds(session, 'read') && <Badge />}
                </Link>
              </li>
            ))}
        </ul>
      ))}
    </nav>
  );
}
