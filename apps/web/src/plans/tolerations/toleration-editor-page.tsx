'use client';

import { editableKinds, getWorkload, toleration } from '@taintdeck/contract';
import { subjectKey, type Toleration } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/use-operation';
import { useRefusal } from '../../kit/action-button';
import { Notice } from '../../kit/notice';
import { Page } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { Tag } from '../../kit/status';
import { links } from '../../navigation/links';
import { useUrlState } from '../../navigation/use-url-state';
import { SubjectLink } from '../preview/subject-link';
import { CannotEdit } from '../../verdict/cannot-edit';
import { TolerationEditor } from './toleration-editor';
import { WorkloadPicker } from './workload-picker';

function tolerationIn(text: string): Toleration[] {
  try {
    return [toleration.parse(JSON.parse(text))];
  } catch {
    return [];
  }
}

export function TolerationEditorPage(): ReactNode {
  const t = useTranslations('planEditor');
  const plans = useTranslations('plans');
  const refusal = useRefusal('edit');
  const [{ in: cluster, add, ...asked }] = useUrlState({
    in: '',
    kind: '',
    namespace: 'default',
    name: '',
    add: [],
  });
  const chosen = cluster !== '' && asked.kind !== '' && asked.name !== '';
  const query = useOperation(getWorkload, { cluster, ...asked }, { topics: ['changes'], enabled: chosen });
  const subject = query.data?.workload;
  const additions = add.flatMap(tolerationIn);
  return (
    <Page
      title={plans('editTolerations')}
      status={
        subject && (
          <>
            <Tag>{subject.kind}</Tag>
            <SubjectLink cluster={cluster} subject={subject} />
          </>
        )
      }
      description={t('description')}
      parents={[{ label: plans('title'), href: links.plans() }]}
    >
      {refusal !== null && <Notice tone="warn">{refusal}</Notice>}
      {additions.length < add.length && <Notice tone="warn">{t('tolerations.brokenAddition')}</Notice>}
      {!chosen && <WorkloadPicker />}
      {chosen && (
        <QueryBoundary query={query}>
          {({ workload, declared, nodeSelector, uneditable }) => {
            const kind = editableKinds.find((one) => one === workload.kind);
            if (uneditable || !kind) return uneditable && <CannotEdit why={uneditable} add={additions} />;
            return (
              <>
                {asked.kind === 'Pod' && kind !== 'Pod' && (
                  <Notice>{t('tolerations.owned', { kind, name: workload.name })}</Notice>
                )}
                <TolerationEditor
                  key={`${cluster} ${subjectKey(workload)}`}
                  cluster={cluster}
                  workload={{ kind, namespace: workload.namespace ?? asked.namespace, name: workload.name }}
                  declared={declared}
                  nodeSelector={nodeSelector}
                  additions={additions}
                />
              </>
            );
          }}
        </QueryBoundary>
      )}
    </Page>
  );
}
