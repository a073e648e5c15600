import type { Subject, Toleration } from '@taintdeck/scheduling';
import type { ReactNode } from 'react';
import { ActionButton } from '../kit/action-button';
import { links } from '../navigation/links';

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
  return (
    <ActionButton
      needs="edit"
      variant={primary ? 'filled' : 'default'}
      href={links.editTolerations(cluster, workload, add)}
    >
      {children}
    </ActionButton>
  );
}
