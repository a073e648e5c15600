'use client';

import { IconBarrierBlock } from '@tabler/icons-react';
import { getNode, type NodeView } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { SubjectFindings } from '../findings/subject-findings';
import { RecentChanges } from '../history/recent-changes';
import { ActionButton } from '../kit/action-button';
import { ClusterNotice } from '../kit/cluster-notice';
import { Page } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Status } from '../kit/status';
import { NodeWorkNotices } from '../maintenance/node-work';
import { useNavigate } from '../navigation/link';
import { links } from '../navigation/links';
import { nodeEdits, taintEditAddress, type NodeEdit } from '../navigation/taint-handover';
import { useScope } from '../navigation/use-scope';
import { useUrlState } from '../navigation/use-url-state';
import { verdictTopics } from '../verdict/topics';
import { UnknownParts } from '../verdict/unknown-parts';
import { Unnamed } from '../verdict/unnamed';
import { Candidates } from './candidates';
import { NodeFacts } from './node-facts';
import { NodeSummary } from './node-summary';
import { NodeTaints } from './node-taints';
import { PodMatrix } from './pod-matrix';
import { WhatIfNode } from './what-if-node';

export function NodePage(): ReactNode {
  const t = useTranslations('node');
  const words = useTranslations('verdict');
  const { at } = useScope();
  const [{ in: cluster, name }] = useUrlState({ in: '', name: '' });
  const named = cluster !== '' && name !== '';
  const query = useOperation(getNode, { cluster, node: name, at }, { topics: verdictTopics, enabled: named });
  const list = { label: useTranslations('shell.sections')('nodes'), href: links.nodes() };
  if (!named) return <Unnamed list={list} />;

  const node = query.error ? undefined : query.data;
  const subject = { kind: 'Node', namespace: null, name };
  const pool = node?.pool ? [{ label: node.pool, href: links.nodes({ cluster, pool: node.pool }) }] : [];
  return (
    <Page
      title={name}
      parents={[list, { label: cluster, href: links.nodes({ cluster }) }, ...pool]}
      status={
        <>
          {node?.ready != null && (
            <Status tone={node.ready ? 'good' : 'bad'} pill>
              {t(node.ready ? 'ready' : 'notReady')}
            </Status>
          )}
          {node?.unschedulable && (
            <Status tone="warn" icon={IconBarrierBlock} pill>
              {words('cordoned')}
            </Status>
          )}
        </>
      }
      description={node && <NodeSummary node={node} />}
      actions={node && <NodeActions node={node} />}
    >
      <ClusterNotice clusters={[cluster]} />
      <NodeWorkNotices cluster={cluster} name={name} />
      <QueryBoundary query={query}>
        {(view) => (
          <>
            <UnknownParts unknown={view.unknown} />
            <NodeTaints node={view} />
            {view.pods && <PodMatrix node={view} pods={view.pods} />}
            <SubjectFindings cluster={cluster} subject={subject} />
            <Candidates node={view} />
            <RecentChanges cluster={cluster} subject={subject} />
            <NodeFacts node={view} />
          </>
        )}
      </QueryBoundary>
    </Page>
  );
}

function NodeActions({ node: { cluster, name, unschedulable } }: { readonly node: NodeView }): ReactNode {
  const t = useTranslations('nodes');
  const navigate = useNavigate();
  const button = (edit: NodeEdit): ReactNode => (
    <ActionButton
      needs="edit"
      variant={edit === 'editTaints' ? 'filled' : 'default'}
      onClick={() =>
        navigate(taintEditAddress({ targets: [{ clusters: [cluster], nodes: [name] }], ...nodeEdits[edit] }))
      }
    >
      {t(edit)}
    </ActionButton>
  );
  return (
    <>
      <WhatIfNode cluster={cluster} name={name} />
      {button(unschedulable ? 'uncordon' : 'cordon')}
      {button('evacuate')}
      {button('editTaints')}
    </>
  );
}
