import { Checkbox, Group, NativeSelect, Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { InstantInput } from '../../kit/instant-input';
import { Panel } from '../../kit/page';
import { CountInput } from './count-input';
import type { Method } from './method';

interface MethodFieldsProps {
  readonly method: Method;
  readonly addsNoExecute: boolean;
  /** Whether the plan drains, which the preview decides until someone has chosen. */
  readonly drains: boolean;
  readonly onChange: (method: Method) => void;
}

const hours = [1, 2, 4, 8, 24, 72];
const small = { description: { fontSize: 'var(--mantine-font-size-xs)' } };

export function MethodFields({ method, addsNoExecute, drains, onChange }: MethodFieldsProps): ReactNode {
  const t = useTranslations('planEditor.method');
  const change = (changes: Partial<Method>): void => onChange({ ...method, ...changes });
  const count = (
    name: 'drainMinutes' | 'canary' | 'size' | 'pauseSeconds',
    min: number,
    max: number,
  ): ReactNode => (
    <CountInput
      size="xs"
      label={t(name)}
      min={min}
      max={max}
      placeholder={name === 'size' ? t('wholeCluster') : undefined}
      value={method[name]}
      onChange={(value) => change({ [name]: value })}
    />
  );
  return (
    <Panel title={t('title')}>
      <SimpleGrid cols={{ base: 1, md: addsNoExecute ? 3 : 2 }} spacing="xl" verticalSpacing="md">
        {addsNoExecute && (
          <Stack gap="xs">
            <Radio.Group
              size="xs"
              label={t('strategy')}
              value={drains ? 'drain' : 'direct'}
              onChange={(strategy) => change({ strategy })}
            >
              {(['direct', 'drain'] as const).map((one) => (
                <Radio
                  key={one}
                  mt={6}
                  value={one}
                  label={t(one)}
                  description={t(`${one}Hint`)}
                  styles={small}
                />
              ))}
            </Radio.Group>
            {drains && method.strategy === 'auto' && (
              <Text size="xs" role="status">
                {t('drainChosen')}
              </Text>
            )}
            {drains ? (
              count('drainMinutes', 1, 1440)
            ) : (
              <Checkbox
                label={t('fenceFirst')}
                checked={method.fenceFirst}
                onChange={(event) => change({ fenceFirst: event.currentTarget.checked })}
              />
            )}
          </Stack>
        )}
        <Stack gap="xs">
          <Checkbox
            label={t('waves')}
            description={t('wavesHint')}
            styles={small}
            checked={method.inWaves}
            onChange={(event) => change({ inWaves: event.currentTarget.checked })}
          />
          {method.inWaves && (
            <Group grow gap="xs" align="flex-end">
              {count('canary', 0, 10_000)}
              {count('size', 1, 10_000)}
              {count('pauseSeconds', 0, 86_400)}
            </Group>
          )}
          {(addsNoExecute || method.maxEvictions !== null) && (
            <CountInput
              size="xs"
              max={10_000_000}
              label={t('maxEvictions')}
              placeholder={t('asShown')}
              description={t('maxEvictionsHint')}
              inputWrapperOrder={['label', 'input', 'description']}
              styles={small}
              value={method.maxEvictions}
              onChange={(maxEvictions) => change({ maxEvictions })}
            />
          )}
        </Stack>
        <Stack gap="xs">
          <NativeSelect
            size="xs"
            label={t('expiry')}
            description={method.expiry !== 'never' && method.expiry !== 'at' && t('expiryHint')}
            inputWrapperOrder={['label', 'input', 'description']}
            styles={small}
            data={[
              { value: 'never', label: t('never') },
              ...hours.map((one) => ({ value: String(one), label: t('inHours', { count: one }) })),
              { value: 'at', label: t('at') },
            ]}
            value={method.expiry}
            onChange={(event) => change({ expiry: event.currentTarget.value })}
          />
          {method.expiry === 'at' && (
            <InstantInput
              required
              size="xs"
              label={t('until')}
              value={method.until}
              onChange={(until) => change({ until })}
            />
          )}
        </Stack>
      </SimpleGrid>
    </Panel>
  );
}
