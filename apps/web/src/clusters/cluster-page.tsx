'use client';

import { Button, SimpleGrid, Stack } from '@mantine/core';
import { getCluster, type Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { AdmissionPolicyPanel } from '../admission-policy/admission-policy-panel';
import { useOperation } from '../api/use-operation';
import { AuditWebhookPanel } from '../audit/audit-webhook-panel';
import { useReason } from '../i18n/use-reason';
import { ClusterStatus } from '../kit/cluster-status';
import { isKeyOf } from '../kit/is-key-of';
import { Notice } from '../kit/notice';
import { Facts, Page, Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { Time, useRelativeTime } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useUrlState } from '../navigation/use-url-state';
import { ClusterAdmission } from './cluster-admission';
import { ClusterConnection } from './cluster-connection';
import { ConfirmReplacement, RemoveCluster } from './cluster-decisions';
import { ClusterSettings } from './cluster-settings';
import { en } from './messages.en';
import { UnknownAnswers } from './unknown-answers';
import { UnusedPoolLabel } from './unused-pool-label';

export function ClusterPage(): ReactNode {
  const t = useTranslations('clusters');
  const [{ name }] = useUrlState({ name: '' });
  const query = useOperation(
    getCluster,
    { name },
    { topics: ['clusters'], everyMs: 10_000, enabled: name !== '' },
  );
  const found = query.data;
  return (
    <Page
      title={name || t('cluster')}
      parents={[{ label: t('title'), href: links.clusters() }]}
      status={found && <ClusterStatus cluster={found} pill />}
      actions={
        found && (
          <>
            <Button component={Link} variant="default" href={links.nodes({ cluster: name })}>
              {t('nodeCount')}
            </Button>
            <Button component={Link} variant="default" href={links.history({ cluster: name })}>
              {t('history')}
            </Button>
            <RemoveCluster cluster={found} />
          </>
        )
      }
    >
      {name === '' ? (
        <EmptyState title={t('noName')} />
      ) : (
        <QueryBoundary query={query}>
          {(cluster) => (
            <>
              <Troubles cluster={cluster} />
              <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
                <Stack>
                  <Overview cluster={cluster} />
                  {cluster.recordedSince !== null && <ClusterAdmission name={name} />}
                  <ClusterConnection key={name} cluster={cluster} />
                  {cluster.status !== 'snapshot' && <AuditWebhookPanel key={`audit ${name}`} name={name} />}
                </Stack>
                <Stack>
                  <AdmissionPolicyPanel key={`policy ${name}`} cluster={cluster} />
                  <ClusterSettings key={name} cluster={cluster} />
                </Stack>
              </SimpleGrid>
            </>
          )}
        </QueryBoundary>
      )}
    </Page>
  );
}

function Troubles({ cluster }: { readonly cluster: Cluster }): ReactNode {
  const t = useTranslations('clusters');
  const trouble = useTranslations('kit.trouble');
  const sentence = useReason();
  const ago = useRelativeTime();
  const { error, observedAt, replaced, polling, slow, sameAs, awaitsLabels } = cluster;
  return (
    <>
      {error && (
        <Notice tone="bad" title={sentence(error)}>
          {observedAt === null ? trouble('noData') : trouble('dataFrom', { ago: ago(observedAt) })}
        </Notice>
      )}
      {slow && <Notice tone="warn">{trouble('slow')}</Notice>}
      {replaced && (
        <Notice tone="bad" title={t('replacedTitle')} action={<ConfirmReplacement cluster={cluster} />}>
          {t('replacedText')}
        </Notice>
      )}
      {sameAs.length > 0 && (
        <Notice tone="warn" title={trouble('sameAs', { names: sameAs.join(', ') })}>
          {t('sameAsText')}
        </Notice>
      )}
      {awaitsLabels && (
        <Notice tone="warn" title={t('awaitsLabelsTitle')}>
          {t('awaitsLabelsText')}
        </Notice>
      )}
      <UnknownAnswers cluster={cluster} />
      <UnusedPoolLabel cluster={cluster} />
      {polling.length > 0 && <Notice>{t('polling', { kinds: polling.join(', ') })}</Notice>}
    </>
  );
}

function Overview({ cluster }: { readonly cluster: Cluster }): ReactNode {
  const t = useTranslations('clusters');
  const { source, server, version, observedAt, recordedSince, poolLabel, nodeCount, taintedNodeCount } =
    cluster;
  return (
    <Panel title={t('overview')}>
      <Facts
        facts={[
          [t('source'), isKeyOf(en.sources, source) ? t(`sources.${source}`) : source],
          server !== null && [t('server'), <code key="server">{server}</code>],
          version !== null && [t('version'), version],
          [t('age'), observedAt === null ? t('never') : <Time at={observedAt} />],
          recordedSince !== null && [t('recordedSince'), <Time key="since" at={recordedSince} exact />],
          observedAt !== null && [t('nodeCount'), t('nodesAndTainted', { nodeCount, taintedNodeCount })],
          [t('poolLabel'), poolLabel === null ? t('noPoolLabel') : <code>{poolLabel}</code>],
        ]}
      />
    </Panel>
  );
}
