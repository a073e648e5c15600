import { Stack } from '@mantine/core';
import type { Reason, Toleration } from '@taintdeck/scheduling';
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

/** A value in JSON's quotes is YAML too, and stays a string whatever it spells. */
function yamlOf(tolerations: readonly Toleration[]): string {
  const items = tolerations.map((toleration) =>
    Object.entries(toleration).map(([field, value]) => `${field}: ${JSON.stringify(value)}`),
  );
  return ['tolerations:', ...items.map((lines) => `  - ${lines.join('\n    ')}`)].join('\n');
}

export function CannotEdit({ why, add = [] }: CannotEditProps): ReactNode {
  const t = useTranslations('planEditor.tolerations');
  const sentence = useReason();
  const yaml = add.length > 0 ? yamlOf(add) : null;
  return (
    <Stack gap={6} w="100%" miw={0}>
      <Notice>
        {sentence(why)} {yaml !== null && t('addToManifest')}
      </Notice>
      {yaml !== null && <CodeBlock label={t('forManifest')} code={yaml} />}
    </Stack>
  );
}
