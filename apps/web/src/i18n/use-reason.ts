import { ApiError, renderReason } from '@taintdeck/contract';
import { InvalidInput, type Reason } from '@taintdeck/scheduling';
import { useLocale } from 'next-intl';
import { useCallback } from 'react';

/** Gives the sentence for a reason or an error, in the reader's language. */
export function useReason(): (cause: Reason | Error) => string {
  const locale = useLocale();
  return useCallback(
    (cause) => {
      if (cause instanceof ApiError || cause instanceof InvalidInput)
        return renderReason(cause.reason, locale);
      return cause instanceof Error ? cause.message : renderReason(cause, locale);
    },
    [locale],
  );
}
