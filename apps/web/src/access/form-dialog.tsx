import type { ComponentProps, ReactNode } from 'react';
import { ConfirmDialog } from '../kit/dialog';

/** Wide enough for the grant editor. It is mounted only while open, so each opening starts afresh. */
export function FormDialog(props: Omit<ComponentProps<typeof ConfirmDialog>, 'opened' | 'size'>): ReactNode {
  return <ConfirmDialog {...props} opened size={680} />;
}
