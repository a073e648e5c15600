import { Checkbox, Group, Radio, SimpleGrid, Stack, Text } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Panel } from '../../kit/page';
import { CountInput } from './count-input';
import { EvacuationChoice } from './evacuation-choice';
import { hintedField, smallHint } from './hinted-field';
import type { Method } from './method';
import { BatchFields } from './rolling-fields';
import type { RollingForm } from './rolling-form';
import { ExpiryFields, StartFields } from './time-fields';
import { WindowFields } from './window-fields';

interface MethodFieldsProps {
  readonly method: Method;
  readonly addsNoExecute: boolean;
  readonly canEvacuate: boolean;
  /** Whether the plan drains, which the preview decides until someone has chosen. */
  readonly drains: boolean;
  /** The limit of evictions in the preview. */
  readonly proposed: number | null;
  readonly onChange: (method: Method) => void;
}

export function MethodFields(props: MethodFieldsProps): ReactNode {
  const { method, addsNoExecute, canEvacuate, drains, proposed, onChange } = props;
  const t = useTranslations('planEditor.method');
  const change = (changes: Partial<Method>): void => onChange({ ...method, ...changes });
  const roll = (changes: Partial<RollingForm>): void =>
    change({ rolling: { ...method.rolling, ...changes } });
  const evacuates = method.evacuation !== 'none';
  const rolls = method.evacuation === 'rolling';
  const count = (
    name: 'drainMinutes' | 'canary' | 'size' | 'pauseSeconds',
    min: number,
    max: number,
  ): ReactNode => (
    <CountInput
      size="xs"
      label={t(name === 'drainMinutes' && rolls ? 'emptyMinutes' : name)}
      min={min}
      max={max}
      placeholder={name === 'size' ? t('wholeCluster') : undefined}
      value={method[name]}
      onChange={(value) => change({ [name]: value })}
    />
  );
  const strategy = addsNoExecute && !evacuates && (
    <Stack gap="xs">
      <Radio.Group
        size="xs"
        label={t('strategy')}
        value={drains ? 'drain' : 'direct'}
        onChange={(chosen) => change({ strategy: chosen })}
      >
        {(['direct', 'drain'] as const).map((one) => (
          <Radio
            key={one}
            mt={6}
            value={one}
            label={t(one)}
            description={t(`${one}Hint`)}
            styles={smallHint}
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
  );
  return (
    <Panel title={t('title')}>
      {(canEvacuate || evacuates) && (
        <EvacuationChoice value={method.evacuation} onChange={(evacuation) => change({ evacuation })} />
      )}
      <SimpleGrid cols={{ base: 1, md: strategy || rolls ? 3 : 2 }} spacing="xl" verticalSpacing="md">
        {strategy}
        {rolls && <BatchFields rolling={method.rolling} onChange={roll} />}
        <Stack gap="xs">
          {!rolls && (
            <Checkbox
              label={t('waves')}
              description={t('wavesHint')}
              styles={smallHint}
              checked={method.inWaves}
              onChange={(event) => change({ inWaves: event.currentTarget.checked })}
            />
          )}
          {!rolls && method.inWaves && (
            <Group grow gap="xs" align="flex-end">
              {count('canary', 0, 10_000)}
              {count('size', 1, 10_000)}
              {count('pauseSeconds', 0, 86_400)}
            </Group>
          )}
          {evacuates && count('drainMinutes', 1, 1440)}
          {rolls && (
            <CountInput
              size="xs"
              min={1}
              max={1440}
              label={t('recoveryMinutes')}
              value={method.rolling.recoveryMinutes}
              onChange={(recoveryMinutes) => roll({ recoveryMinutes })}
            />
          )}
          {(addsNoExecute || evacuates || method.maxEvictions !== null || (proposed ?? 0) > 0) && (
            <CountInput
              {...hintedField}
              max={10_000_000}
              label={t('maxEvictions')}
              placeholder={proposed === null ? t('asShown') : t('proposed', { count: proposed })}
              description={t(rolls ? 'maxEvictionsPauses' : 'maxEvictionsHint')}
              value={method.maxEvictions}
              onChange={(maxEvictions) => change({ maxEvictions })}
            />
          )}
        </Stack>
        <Stack gap="xs">
          <StartFields method={method} onChange={change} />
          {rolls ? (
            <WindowFields rolling={method.rolling} onChange={roll} />
          ) : (
            <ExpiryFields method={method} onChange={change} />
          )}
        </Stack>
      </SimpleGrid>
    </Panel>
  );
}
