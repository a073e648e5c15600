import { TagsInput } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';

interface LabelsInputProps {
  /** Each as `key=value`. */
  readonly value: string[];
  readonly onChange: (texts: string[]) => void;
  readonly readOnly?: boolean;
}

export function LabelsInput(props: LabelsInputProps): ReactNode {
  const t = useTranslations('clusters');
  return (
    <TagsInput
      {...props}
      label={t('labels')}
      description={t('labelsHint')}
      placeholder={props.value.length === 0 ? 'env=prod' : undefined}
      spellCheck={false}
      autoCapitalize="none"
    />
  );
}
