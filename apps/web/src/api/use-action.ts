import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import type { CallInput, Operation, OutputOf } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useReason } from '../i18n/use-reason';
import { api, queryClient } from './client';

export interface ActionOptions<Op extends Operation> {
  readonly onSuccess?: (output: OutputOf<Op>) => void;
  /** Announced when it has worked. */
  readonly done?: string;
  /** The caller shows `error` itself, so no message pops up. */
  readonly inlineError?: boolean;
}

/** A write. Afterwards everything on screen is read again. */
export function useAction<Op extends Operation>(
  operation: Op,
  { onSuccess, done, inlineError = false }: ActionOptions<Op> = {},
): UseMutationResult<OutputOf<Op>, Error, CallInput<Op>> {
  const sentence = useReason();
  const closeButtonProps = { 'aria-label': useTranslations('kit')('close') };
  return useMutation({
    mutationFn: (input: CallInput<Op>) => api.call(operation, input),
    // Its input may hold a password or a kubeconfig.
    gcTime: 0,
    onSuccess: (output) => {
      if (done !== undefined) notifications.show({ message: done, color: 'green', closeButtonProps });
      onSuccess?.(output);
      void queryClient.invalidateQueries();
    },
    onError: (error) => {
      if (inlineError) return;
      notifications.show({ message: sentence(error), color: 'red', autoClose: 12_000, closeButtonProps });
    },
  });
}
