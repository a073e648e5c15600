import { Group, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import { knownTaint, taintEffects, type TaintEffect } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Notice } from '../../kit/notice';
import { codeField } from '../editing/code-field';
import { KeyInput } from '../editing/key-input';
import { RowButton } from '../editing/row-button';
import { actions, isCordon, problemsOf, setsValue, type Change } from './taint-form';

interface ChangeFieldsProps {
  readonly label: string;
  readonly change: Change;
  /** The hints say that running pods stay, which they then do not. */
  readonly evacuates: boolean;
  readonly onChange: (changes: Partial<Change>) => void;
  readonly onRemove: (() => void) | false;
}

export function ChangeFields({ label, change, evacuates, onChange, onRemove }: ChangeFieldsProps): ReactNode {
  const t = useTranslations('planEditor');
  const effects = useTranslations('nodes.effects');
  const sentence = useReason();
  const { action, key, value, effect, newEffect } = change;
  const problems = problemsOf(change).filter(({ field }) => field !== 'key' || key !== '');
  const errorIn = (name: string): string | undefined =>
    problems.filter(({ field }) => field === name).map(({ reason }) => sentence(reason))[0];
  const touched = isCordon(change)
    ? []
    : taintEffects.filter(
        (one) => effect === '' || one === effect || (action === 'effect' && one === newEffect),
      );
  const known = touched
    .map((one) => knownTaint({ key, effect: one }))
    .find((one) => one && one.edit !== 'yes');
  const hint =
    action === 'add' ? effect && effects(effect) : action !== 'remove' && t(`taints.hints.${action}`);
  return (
    <Stack gap={6} role="group" aria-label={label}>
      <Group gap="xs" align="flex-start">
        <NativeSelect
          size="xs"
          w={150}
          label={t('taints.action')}
          data={actions.map((one) => ({ value: one, label: t(`taints.actions.${one}`) }))}
          value={action}
          onChange={(event) =>
            onChange({
              action: event.currentTarget.value as Change['action'],
              effect: effect || 'NoSchedule',
            })
          }
        />
        {!isCordon(change) && (
          <>
            <KeyInput value={key} error={errorIn('key')} onChange={(typed) => onChange({ key: typed })} />
            {setsValue(change) && (
              <TextInput
                {...codeField}
                flex="2 1 120px"
                label={t('value')}
                error={errorIn('value')}
                value={value}
                onChange={(event) => onChange({ value: event.currentTarget.value.trim() })}
              />
            )}
            <NativeSelect
              size="xs"
              w={150}
              label={t('effect')}
              data={[
                ...taintEffects,
                ...(action === 'remove' ? [{ value: '', label: t('allEffects') }] : []),
              ]}
              value={effect}
              onChange={(event) => onChange({ effect: event.currentTarget.value as Change['effect'] })}
            />
          </>
        )}
        {action === 'effect' && (
          <NativeSelect
            size="xs"
            w={150}
            label={t('taints.newEffect')}
            data={[...taintEffects]}
            value={newEffect}
            onChange={(event) => onChange({ newEffect: event.currentTarget.value as TaintEffect })}
          />
        )}
        {onRemove && (
          <Group mt={20} ml="auto">
            <RowButton icon={IconX} label={t('remove')} onClick={onRemove} />
          </Group>
        )}
      </Group>
      {hint && !evacuates && (
        <Text size="xs" c="dimmed">
          {hint}
        </Text>
      )}
      {known && (
        <Notice tone={known.edit === 'no' ? 'bad' : 'warn'}>
          {t('taints.known', { owner: sentence(known.owner), advice: sentence(known.advice) })}
        </Notice>
      )}
    </Stack>
  );
}
