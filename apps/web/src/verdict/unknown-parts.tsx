import type { Reason } from '@taintdeck/scheduling';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { Notice } from '../kit/notice';

/** What a reply could not know, such as the pods of a past instant. */
export function UnknownParts({ unknown = [] }: { readonly unknown?: readonly Reason[] }): ReactNode {
  const sentence = useReason();
  if (unknown.length === 0) return null;
  return (
    <Notice>
      {unknown.map((reason, index) => (
        <div key={index}>{sentence(reason)}</div>
      ))}
    </Notice>
  );
}
