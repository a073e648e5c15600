import { Checkbox, Group, NativeSelect, Stack } from '@mantine/core';
import { largestBatch } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CountInput } from './count-input';
import { hintedField, smallHint } from './hinted-field';
import { holds, type RollingForm } from './rolling-form';

export interface RollingFieldsProps {
  readonly rolling: RollingForm;
  readonly onChange: (changes: Partial<RollingForm>) => void;
}

export function BatchFields({ rolling, onChange }: RollingFieldsProps): ReactNode {
  const t = useTranslations('planEditor.rolling');
  return (
    <Stack gap="xs">
      <CountInput
        {...hintedField}
        min={1}
        max={largestBatch}
        placeholder="1"
        label={t('batch')}
        description={t('batchHint')}
        value={rolling.batch}
        onChange={(batch) => onChange({ batch })}
      />
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <NativeSelect
          {...hintedField}
          flex={1}
          label={t('hold')}
          description={t(`holdHints.${rolling.hold}`)}
          data={holds.map((value) => ({ value, label: t(`holds.${value}`) }))}
          value={rolling.hold}
          onChange={(event) => onChange({ hold: event.currentTarget.value as RollingForm['hold'] })}
        />
        {rolling.hold === 'time' && (
          <CountInput
            size="xs"
            w={80}
            max={10_080}
            label={t('holdMinutes')}
            value={rolling.holdMinutes}
            onChange={(holdMinutes) => onChange({ holdMinutes })}
          />
        )}
      </Group>
      <Checkbox
        mt={4}
        styles={smallHint}
        label={t('allowNodesDown')}
        checked={rolling.allowNodesDown}
        onChange={(event) => onChange({ allowNodesDown: event.currentTarget.checked })}
      />
    </Stack>
  );
}
