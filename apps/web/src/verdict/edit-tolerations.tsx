import { getWorkload } from '@taintdeck/contract';
import type { Subject, Toleration } from '@taintdeck/scheduling';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { links } from '../navigation/links';
import { CannotEdit } from './cannot-edit';

const alwaysEditable = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'CronJob'];

interface EditTolerationsProps {
  readonly cluster: string;
  readonly workload: Subject;
  readonly add?: readonly Toleration[];
  readonly primary?: boolean;
  readonly children: string;
}

export function EditTolerations({
  cluster,
  workload,
  add,
  primary,
  children,
}: EditTolerationsProps): ReactNode {
  const sentence = useReason();
  const { kind, namespace, name } = workload;
  const uneditable = useOperation(
    getWorkload,
    { cluster, kind, namespace: namespace ?? '', name },
    { topics: ['changes'], enabled: !alwaysEditable.includes(kind) },
  ).data?.uneditable;
  if (uneditable && add) return <CannotEdit why={uneditable} add={add} />;
  return (
    <ActionButton
      needs="edit"
      refusal={uneditable && sentence(uneditable)}
      variant={primary ? 'filled' : 'default'}
      href={links.editTolerations(cluster, workload, add)}
    >
      {children}
    </ActionButton>
  );
}
