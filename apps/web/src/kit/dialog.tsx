import { Button, Group, Modal, Stack, TextInput, type ModalProps } from '@mantine/core';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { ErrorNotice } from './notice';

export function Dialog({ opened, onClose, title, children, ...modal }: ModalProps): ReactNode {
  const t = useTranslations('kit');
  return (
    <Modal.Root opened={opened} onClose={onClose} radius={10} padding="lg" {...modal}>
      <Modal.Overlay backgroundOpacity={0.45} />
      <Modal.Content style={{ overflowWrap: 'anywhere' }}>
        <Modal.Header role="presentation">
          <Modal.Title fw={600} fz="lg" lh={1.3}>
            {title}
          </Modal.Title>
          <Modal.CloseButton aria-label={t('close')} />
        </Modal.Header>
        <Modal.Body>{children}</Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}

interface ConfirmDialogProps {
  readonly opened: boolean;
  readonly title: string;
  readonly confirmLabel: string;
  /** Where "Cancel" could be taken for the action itself. */
  readonly closeLabel?: string;
  readonly danger?: boolean;
  readonly size?: ModalProps['size'];
  /** What must be typed first. */
  readonly typed?: string;
  /** The `useAction` behind it, for its progress and error. */
  readonly action?: { readonly isPending: boolean; readonly error: Error | null; readonly reset: () => void };
  /** Shown instead of the action's error. */
  readonly notice?: ReactNode;
  readonly onConfirm: () => void;
  readonly onClose: () => void;
  readonly children?: ReactNode;
}

export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const close = (): void => {
    if (props.action?.error) props.action.reset();
    props.onClose();
  };
  return (
    <Dialog opened={props.opened} onClose={close} title={props.title} size={props.size}>
      <ConfirmForm {...props} onClose={close} />
    </Dialog>
  );
}

function ConfirmForm({
  confirmLabel,
  closeLabel,
  danger,
  typed,
  action,
  notice,
  onConfirm,
  onClose,
  children,
}: ConfirmDialogProps): ReactNode {
  const t = useTranslations('kit');
  const [text, setText] = useState('');
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onConfirm();
      }}
    >
      <Stack>
        {children}
        {typed !== undefined && (
          <TextInput
            data-autofocus
            label={t('typeToConfirm', { text: typed })}
            autoComplete="off"
            autoCapitalize="none"
            value={text}
            onChange={(event) => setText(event.currentTarget.value)}
          />
        )}
        {notice ?? <ErrorNotice error={action?.error ?? null} />}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            {closeLabel ?? t('cancel')}
          </Button>
          <Button
            type="submit"
            color={danger ? 'red' : undefined}
            loading={action?.isPending}
            disabled={typed !== undefined && text.trim() !== typed}
          >
            {confirmLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
