import { Radio, SimpleGrid } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import classes from '../plans.module.css';
import { smallHint } from './hinted-field';
import { evacuations, type Method } from './method';

interface EvacuationChoiceProps {
  readonly value: Method['evacuation'];
  readonly onChange: (evacuation: Method['evacuation']) => void;
}

export function EvacuationChoice({ value, onChange }: EvacuationChoiceProps): ReactNode {
  const t = useTranslations('planEditor.evacuation');
  return (
    <Radio.Group size="xs" mb="md" label={t('label')} value={value} onChange={onChange}>
      <SimpleGrid cols={{ base: 1, md: 3 }} spacing="xs" mt={4}>
        {evacuations.map((one) => (
          <Radio
            key={one}
            className={classes.choice}
            value={one}
            label={t(`choices.${one}`)}
            description={t(`hints.${one}`)}
            styles={smallHint}
          />
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
