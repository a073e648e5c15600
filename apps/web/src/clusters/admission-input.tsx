import { Group, Input, SegmentedControl, Stack } from '@mantine/core';
import type { Cluster } from '@taintdeck/contract';
import { admissionPlugins } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';

type Choices = Cluster['settings']['admission'];

interface AdmissionInputProps {
  readonly value: Choices;
  readonly onChange: (value: Choices) => void;
  readonly readOnly: boolean;
}

const choices = { inferred: null, on: true, off: false } as const;
const words = ['inferred', 'on', 'off'] as const;

export function AdmissionInput({ value, onChange, readOnly }: AdmissionInputProps): ReactNode {
  const t = useTranslations('clusters.admission');
  return (
    <Input.Wrapper label={t('setting')} description={t('settingHint')} labelElement="div">
      <Stack gap={6} mt={6}>
        {admissionPlugins.map((plugin) => (
          <Group key={plugin} justify="space-between" gap="xs">
            <code>{plugin}</code>
            <SegmentedControl
              aria-label={plugin}
              size="xs"
              disabled={readOnly}
              data={words.map((word) => ({ value: word, label: t(word) }))}
              value={words.find((word) => choices[word] === value[plugin])}
              onChange={(word) => onChange({ ...value, [plugin]: choices[word] })}
            />
          </Group>
        ))}
      </Stack>
    </Input.Wrapper>
  );
}
