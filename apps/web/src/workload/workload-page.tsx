'use client';

import { Button } from '@mantine/core';
import { editableKinds, getWorkload, type WorkloadView } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { useOperation } from '../api/use-operation';
import { SubjectFindings } from '../findings/subject-findings';
import { RecentChanges } from '../history/recent-changes';
import { ActionButton } from '../kit/action-button';
import { ClusterNotice } from '../kit/cluster-notice';
import { Notice } from '../kit/notice';
import { Page } from '../kit/page';
import { qualifiedName } from '../kit/qualified-name';
import { QueryBoundary } from '../kit/query-boundary';
import { Tag } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import type { WorkloadName } from '../placement/workload-key';
import { EditTolerations } from '../verdict/edit-tolerations';
import { isClosedNow, OtherScheduler } from '../verdict/fit-now';
import { Problems } from '../verdict/problems';
import { verdictTopics } from '../verdict/topics';
import { UnknownParts } from '../verdict/unknown-parts';
import { Unnamed } from '../verdict/unnamed';
import { Admission } from './admission';
import { PendingAnswers } from './pending';
import { Places } from './places';
import { Pods } from './pods';
import { TolerationLists } from './toleration-lists';
import { WorkloadFacts } from './workload-facts';

export function WorkloadPage(): ReactNode {
  const t = useTranslations('workload');
  const words = useTranslations('verdict');
  const { at, clusters } = useScope();
  const fleet = useClusters().items;
  const [{ in: cluster, ...asked }] = useUrlState({ in: '', kind: '', namespace: 'default', name: '' });
  const named = [cluster, asked.kind, asked.name].every(Boolean);
  const query = useOperation(
    getWorkload,
    { cluster, ...asked, at },
    { topics: verdictTopics, enabled: named },
  );
  const list = { label: useTranslations('shell.sections')('placement'), href: links.placement() };
  if (!named) return <Unnamed list={list} />;

  const view = query.error ? undefined : query.data;
  const workload = view?.workload ?? asked;
  const summary = view && [
    t('mayRun', { count: view.eligibleNodeCount, total: view.nodeCount }),
    isFullyClosed(view) && t('noneNow'),
    view.running !== null && words('running', { count: view.running }),
    view.pendingCount ? t('pendingCount', { count: view.pendingCount }) : false,
    view.idle && t('idle'),
  ];
  return (
    <Page
      title={qualifiedName(workload)}
      parents={[list, { label: cluster, href: links.placement({ in: cluster }) }]}
      status={
        <>
          <Tag>{workload.kind}</Tag>
          <Problems problems={view?.problems ?? []} />
          <OtherScheduler name={view?.scheduler ?? null} />
        </>
      }
      description={summary?.filter(Boolean).join(' · ')}
      actions={
        view && (
          <>
            {(clusters ?? fleet).length > 1 && (
              <Button
                variant="default"
                component={Link}
                href={links.placement({ compare: subjectKey(workload) })}
              >
                {words('compare')}
              </Button>
            )}
            {editableKinds.some((kind) => kind === workload.kind && kind !== 'Pod') && !view.uneditable && (
              <ActionButton
                needs="read"
                variant="default"
                href={links.dedicate({
                  in: cluster,
                  kind: workload.kind,
                  namespace: workload.namespace,
                  name: workload.name,
                })}
              >
                {t('move')}
              </ActionButton>
            )}
            <EditTolerations cluster={cluster} workload={workload} primary>
              {t('edit')}
            </EditTolerations>
          </>
        )
      }
    >
      <ClusterNotice clusters={[cluster]} />
      <QueryBoundary query={query}>{(found) => <Sections view={found} asked={asked} />}</QueryBoundary>
    </Page>
  );
}

function isFullyClosed({ groups }: WorkloadView): boolean {
  return isClosedNow({ parts: groups.flatMap(({ group, parts }) => (group.emptyPool ? [] : parts)) });
}

function Sections({ view, asked }: { readonly view: WorkloadView; readonly asked: WorkloadName }): ReactNode {
  const t = useTranslations('workload');
  const owner = { ...view.workload, namespace: asked.namespace };
  return (
    <>
      <UnknownParts unknown={[...view.unknown, ...view.notJudged]} />
      {subjectKey(asked) !== subjectKey(owner) && (
        <Notice>{t('ownerOf', { kind: asked.kind, name: asked.name })}</Notice>
      )}
      <PendingAnswers view={view} />
      <SubjectFindings cluster={view.cluster} subject={owner} />
      <Places view={view} workload={owner} />
      <TolerationLists view={view} />
      <Admission view={view} />
      <WorkloadFacts view={view} />
      {view.running !== null && <Pods cluster={view.cluster} workload={owner} />}
      <RecentChanges cluster={view.cluster} subject={owner} />
    </>
  );
}
