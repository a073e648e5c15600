import { NativeSelect } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { InstantInput } from '../../kit/instant-input';
import { useExactTime } from '../../kit/time';
import { hintedField } from './hinted-field';
import { hourAfter, type Method } from './method';

interface TimeFieldsProps {
  readonly method: Method;
  readonly onChange: (changes: Partial<Method>) => void;
}

const hours = [1, 2, 4, 8, 24, 72];

export function StartFields({ method: { startAt }, onChange }: TimeFieldsProps): ReactNode {
  const t = useTranslations('planEditor.method');
  const exactly = useExactTime();
  return (
    <>
      <NativeSelect
        size="xs"
        label={t('start')}
        data={[
          { value: 'applied', label: t('onceApplied') },
          { value: 'at', label: t('at') },
        ]}
        value={startAt === null ? 'applied' : 'at'}
        onChange={({ currentTarget }) =>
          onChange({
            startAt: currentTarget.value === 'at' ? new Date(hourAfter(Date.now())).toISOString() : null,
          })
        }
      />
      {startAt !== null && (
        <InstantInput
          {...hintedField}
          required
          label={t('startAt')}
          description={startAt && t('startHint', { time: exactly(startAt) })}
          value={startAt}
          onChange={(typed) => onChange({ startAt: typed })}
        />
      )}
    </>
  );
}

export function ExpiryFields({ method: { expiry, until, startAt }, onChange }: TimeFieldsProps): ReactNode {
  const t = useTranslations('planEditor.method');
  return (
    <>
      <NativeSelect
        {...hintedField}
        label={t('expiry')}
        description={
          expiry !== 'never' && expiry !== 'at' && t(startAt === null ? 'expiryHint' : 'expiryFromStart')
        }
        data={[
          { value: 'never', label: t('never') },
          ...hours.map((one) => ({ value: String(one), label: t('inHours', { count: one }) })),
          { value: 'at', label: t('at') },
        ]}
        value={expiry}
        onChange={(event) => onChange({ expiry: event.currentTarget.value })}
      />
      {expiry === 'at' && (
        <InstantInput
          required
          size="xs"
          label={t('until')}
          value={until}
          onChange={(typed) => onChange({ until: typed })}
        />
      )}
    </>
  );
}
