import { Stack } from '@mantine/core';
import { yamlSnippet, type Reason, type Toleration } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { CodeBlock } from '../kit/code-block';
import { Notice } from '../kit/notice';

interface CannotEditProps {
  readonly why: Reason;
  /** The tolerations that were to be added, for its manifest. */
  readonly add?: readonly Toleration[];
}

export function CannotEdit({ why, add = [] }: CannotEditProps): ReactNode {
  const t = useTranslations('planEditor.tolerations');
  const sentence = useReason();
  const yaml = add.length > 0 ? yamlSnippet({ tolerations: add }).trimEnd() : null;
  return (
    <Stack gap={6} w="100%" miw={0}>
      <Notice>
        {sentence(why)} {yaml !== null && t('addToManifest')}
      </Notice>
      {yaml !== null && <CodeBlock label={t('forManifest')} code={yaml} />}
    </Stack>
  );
}
