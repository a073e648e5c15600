import { NativeSelect, TextInput } from '@mantine/core';
import { taintEffects, type FieldProblem, type Toleration } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { codeField } from '../editing/code-field';
import { CountInput } from '../editing/count-input';
import { KeyInput } from '../editing/key-input';

interface TolerationFieldsProps {
  readonly toleration: Toleration;
  readonly problems: readonly FieldProblem[];
  /** Whether `Gt` and `Lt` are on in every chosen cluster. */
  readonly comparisons: boolean;
  readonly onChange: (toleration: Toleration) => void;
}

export function TolerationFields({
  toleration,
  problems,
  comparisons,
  onChange,
}: TolerationFieldsProps): ReactNode {
  const t = useTranslations('planEditor');
  const sentence = useReason();
  const { key = '', value = '', effect = '', tolerationSeconds = null } = toleration;
  const operator = toleration.operator || 'Equal';
  const change = (changes: Toleration): void => onChange({ ...toleration, ...changes });
  // The API server blames the operator for a missing key or a bad value; a form points at the field to correct.
  const fieldOf = ({ field, reason }: FieldProblem): string => {
    if (reason.code === 'toleration_empty_key_needs_exists') return 'key';
    return field === 'operator' ? 'value' : field;
  };
  const errorIn = (name: string): string | undefined =>
    problems.filter((one) => fieldOf(one) === name).map(({ reason }) => sentence(reason))[0];
  return (
    <>
      <KeyInput
        value={key}
        placeholder={operator === 'Exists' ? t('tolerations.everyKey') : undefined}
        // A row that was just added is not a mistake yet.
        error={key === '' && value === '' && operator === 'Equal' ? undefined : errorIn('key')}
        onChange={(typed) => change({ key: typed })}
      />
      <NativeSelect
        size="xs"
        w={92}
        label={t('tolerations.operator')}
        data={[...new Set(['Equal', 'Exists', ...(comparisons ? ['Gt', 'Lt'] : []), operator])]}
        value={operator}
        onChange={({ currentTarget: { value: chosen } }) =>
          change({ operator: chosen, value: chosen === 'Exists' ? '' : value })
        }
      />
      <TextInput
        {...codeField}
        flex="2 1 110px"
        label={t('value')}
        disabled={operator === 'Exists' && value === ''}
        error={errorIn('value')}
        value={value}
        onChange={(event) => change({ value: event.currentTarget.value.trim() })}
      />
      <NativeSelect
        size="xs"
        w={150}
        label={t('effect')}
        error={errorIn('effect')}
        data={[...taintEffects, { value: '', label: t('allEffects') }]}
        value={effect}
        onChange={(event) => change({ effect: event.currentTarget.value, tolerationSeconds: undefined })}
      />
      <CountInput
        size="xs"
        w={84}
        label={t('tolerations.seconds')}
        placeholder={effect === 'NoExecute' ? t('tolerations.forever') : undefined}
        disabled={effect !== 'NoExecute'}
        value={tolerationSeconds}
        onChange={(seconds) => change({ tolerationSeconds: seconds ?? undefined })}
      />
    </>
  );
}
