import { ApiError, renderReason } from '@taintdeck/contract';
import { InvalidInput, type Reason } from '@taintdeck/scheduling';
import { useFormatter, useLocale } from 'next-intl';
import { useCallback } from 'react';

const instant = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

/** Gives the sentence for a reason or an error, in the reader's language and time zone. */
export function useReason(): (cause: Reason | Error) => string {
  const locale = useLocale();
  const format = useFormatter();
  return useCallback(
    (cause) => {
      const reason = cause instanceof ApiError || cause instanceof InvalidInput ? cause.reason : cause;
      if (reason instanceof Error) return reason.message;
      const params = { ...reason.params };
      for (const [name, value] of Object.entries(params)) {
        if (typeof value === 'string' && instant.test(value) && !Number.isNaN(Date.parse(value)))
          params[name] = format.dateTime(new Date(value), { dateStyle: 'medium', timeStyle: 'long' });
      }
      return renderReason({ ...reason, params }, locale);
    },
    [locale, format],
  );
}
