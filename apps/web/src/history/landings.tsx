import { Stack, Text } from '@mantine/core';
import { IconDoorEnter, IconHelpCircle } from '@tabler/icons-react';
import type { Change, Landings } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useNow, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { TaintList } from '../kit/chips';
import { Notice } from '../kit/notice';
import { Panel } from '../kit/page';
import { qualifiedName } from '../kit/qualified-name';
import { Status } from '../kit/status';
import { Time, useExactTime } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Aside } from './change-parts';
import rowClasses from './change-row.module.css';
import classes from './landings.module.css';

const workloadsInRow = 3;

export function Landed({ count }: { readonly count: number }): ReactNode {
  const t = useTranslations('history.landings');
  return (
    count > 0 && (
      <Status tone="warn" icon={IconDoorEnter}>
        {t('count', { count })}
      </Status>
    )
  );
}

export function LandingsUnknown({ count, unknown }: Pick<Landings, 'count' | 'unknown'>): ReactNode {
  const t = useTranslations('history.landings');
  const sentence = useReason();
  return (
    unknown && (
      <Status tone="neutral" icon={IconHelpCircle} title={sentence(unknown)}>
        {t(count > 0 ? 'maybeMore' : 'unknown')}
      </Status>
    )
  );
}

/** A row's line on what a lifted taint let in. There is none when it is known that nothing landed. */
export function LandedNote({ change: { id, landings } }: { readonly change: Change }): ReactNode {
  const kit = useTranslations('kit');
  if (!landings || (landings.count === 0 && !landings.unknown)) return null;
  const { count, unknown, workloads } = landings;
  const names = workloads.slice(0, workloadsInRow).map(({ subject }) => qualifiedName(subject));
  return (
    <div className={rowClasses.note}>
      <Landed count={count} />
      {count > 0 && <span>{names.join(', ')}</span>}
      {count > names.length && (
        <Link href={links.change(id)}>{kit('more', { count: count - names.length })}</Link>
      )}
      <LandingsUnknown count={count} unknown={unknown} />
    </div>
  );
}

export function LandingsPanel({
  cluster,
  landings: { taints: lifted, until, unknown, count, workloads },
}: {
  readonly cluster: string;
  readonly landings: Landings;
}): ReactNode {
  const t = useTranslations('history.landings');
  const sentence = useReason();
  const exact = useExactTime();
  const now = useNow({ updateInterval: 60_000 }).getTime();
  return (
    <Panel title={t('title')} description={t('hint')}>
      <Stack gap="xs">
        {unknown && (
          <Notice tone="warn" title={t(count > 0 ? 'maybeMore' : 'unknown')}>
            {sentence(unknown)}
          </Notice>
        )}
        {count === 0 && !unknown && <Text c="dimmed">{t('none')}</Text>}
        {count > 0 && (
          <ul className={rowClasses.list}>
            {workloads.map(({ subject, pod, at, taints }) => (
              <li key={subjectKey(subject)} className={classes.workload}>
                <div>
                  <Link href={links.workload(cluster, subject)}>{qualifiedName(subject)}</Link>
                  <Aside parts={[subject.kind, subject.kind !== 'Pod' && t('firstPod', { pod })]} />
                  {taints.length < lifted.length && <TaintList taints={taints} wrap />}
                </div>
                <Time at={at} exact />
              </li>
            ))}
          </ul>
        )}
        {until !== null && (
          <Text size="xs" c="dimmed">
            {t(Date.parse(until) > now ? 'following' : 'followed', { until: exact(until) })}
          </Text>
        )}
      </Stack>
    </Panel>
  );
}
