import { Autocomplete, Checkbox, Chip, Group, Stack, TextInput } from '@mantine/core';
import { weekdays } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { verbatim } from '../../kit/verbatim';
import { useWeekday } from '../rolling/use-weekday';
import { smallHint } from './hinted-field';
import type { RollingFieldsProps } from './rolling-fields';

const timeZones = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])];

export function WindowFields({ rolling, onChange }: RollingFieldsProps): ReactNode {
  const t = useTranslations('planEditor.rolling');
  const weekday = useWeekday();
  const endsNextDay = rolling.end !== '' && rolling.end <= rolling.start;
  return (
    <Stack gap="xs" mt={4}>
      <Checkbox
        styles={smallHint}
        label={t('window')}
        description={t('windowHint')}
        checked={rolling.inWindow}
        onChange={(event) => onChange({ inWindow: event.currentTarget.checked })}
      />
      {rolling.inWindow && (
        <>
          <Chip.Group
            multiple
            value={[...rolling.days]}
            onChange={(chosen) => onChange({ days: weekdays.filter((day) => chosen.includes(day)) })}
          >
            <Group gap={4} role="group" aria-label={t('days')}>
              {weekdays.map((day) => (
                <Chip key={day} value={day} size="xs" radius="sm" styles={{ label: { paddingInline: 7 } }}>
                  {weekday(day)}
                </Chip>
              ))}
            </Group>
          </Chip.Group>
          <Group grow gap="xs" align="flex-end">
            {(['start', 'end'] as const).map((name) => (
              <TextInput
                key={name}
                size="xs"
                type="time"
                label={t(name === 'end' && endsNextDay ? 'endNextDay' : name)}
                value={rolling[name]}
                onChange={(event) => onChange({ [name]: event.currentTarget.value })}
              />
            ))}
          </Group>
          <Autocomplete
            {...verbatim}
            size="xs"
            limit={30}
            label={t('timeZone')}
            data={timeZones}
            comboboxProps={{ keepMounted: false }}
            value={rolling.timeZone}
            onChange={(typed) => onChange({ timeZone: typed.trim() })}
          />
        </>
      )}
    </Stack>
  );
}
