import { IconCloudOff, IconHistory, IconHourglass, IconLogout, type Icon } from '@tabler/icons-react';
import { addSampleFleet, listPlans, removeSampleFleet, type Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useOperation } from '../api/use-operation';
import { useRole } from '../api/use-session';
import { ActionButton } from '../kit/action-button';
import { Panel } from '../kit/page';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import classes from './sample.module.css';

/** The questions are about this cluster's story. */
const cluster = 'sample-prod-eu';

export function ThingsToTry({ clusters }: { readonly clusters: readonly Cluster[] }): ReactNode {
  return clusters.some(({ name, source }) => name === cluster && source === 'sample') && <Questions />;
}

function Questions(): ReactNode {
  const t = useTranslations('sample');
  const { data } = useOperation(
    listPlans,
    { cluster, status: ['awaiting_approval'], limit: 1 },
    { topics: ['plans'] },
  );
  const [waiting] = data?.items ?? [];
  // An earlier release loaded the sample without one. From others than admins, a grant may hide it.
  const lacksWeek = useRole('admin') && data !== undefined && !waiting;
  const thing = (name: 'pending' | 'evict' | 'outage' | 'zone', Icon: Icon, href?: string): ReactNode => {
    const content = (
      <>
        <Icon size={18} aria-hidden />
        <b>{t(`${name}.question`)}</b>
        <span>{t(`${name}.hint`)}</span>
      </>
    );
    if (href === undefined) return <div className={classes.thing}>{content}</div>;
    return (
      <Link href={href} className={classes.thing}>
        {content}
      </Link>
    );
  };
  const embedder = { kind: 'Deployment', namespace: 'ml', name: 'embedder' };
  return (
    <Panel
      title={t('thingsToTry')}
      description={lacksWeek && t('noWeek')}
      actions={lacksWeek && <ReloadButton />}
      flush
    >
      <div className={classes.things}>
        {thing('pending', IconHourglass, links.workload(cluster, embedder))}
        {thing('evict', IconLogout, waiting && links.plan(waiting.id))}
        {thing('outage', IconHistory, waiting && links.history({ key: 'driver-upgrade' }))}
        {thing('zone', IconCloudOff, links.whatIf({ in: cluster, zone: 'eu-west-1a' }))}
      </div>
    </Panel>
  );
}

function ReloadButton(): ReactNode {
  const t = useTranslations('sample');
  const add = useAction(addSampleFleet);
  const remove = useAction(removeSampleFleet, { onSuccess: () => add.mutate({}) });
  return (
    <ActionButton
      needs="admin"
      variant="default"
      size="compact-xs"
      loading={remove.isPending || add.isPending}
      onClick={() => remove.mutate({})}
    >
      {t('reload')}
    </ActionButton>
  );
}
