import { listFindings } from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { Panel } from '../kit/page';
import { useScope } from '../navigation/use-scope';
import { FindingList } from './finding-list';
import { liveFindings } from './use-findings';

interface SubjectFindingsProps {
  readonly cluster: string;
  readonly subject: Subject;
}

/** The findings of one node or workload. Nothing when it has none, or when the page shows the past. */
export function SubjectFindings({ cluster, subject }: SubjectFindingsProps): ReactNode {
  const t = useTranslations('findings');
  const enabled = useScope().at === undefined;
  const { kind, namespace, name } = subject;
  const { data } = useOperation(
    listFindings,
    { cluster, kind, namespace: namespace ?? undefined, name, show: 'all' },
    { ...liveFindings, enabled },
  );
  if (!enabled || !data?.items.length) return null;
  return (
    <Panel title={t('title')} flush>
      <FindingList findings={data.items} />
    </Panel>
  );
}
