import { TagsInput, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { ApiError, listNodes, mostNamesInLoss } from '@taintdeck/contract';
import { compareText, InvalidInput, parseLabelSelector, reason } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { ConfirmDialog } from '../kit/dialog';
import { ErrorNotice } from '../kit/notice';
import { verbatim } from '../kit/verbatim';
import { useNavigate } from '../navigation/link';
import { links } from '../navigation/links';
import { isEmpty, type Choice } from './use-choice';
import { useLosses } from './use-losses';

interface ChoiceDialogProps {
  readonly cluster: string;
  readonly initial: Choice;
  readonly onClose: () => void;
}

export function ChoiceDialog({ cluster, initial, onClose }: ChoiceDialogProps): ReactNode {
  const t = useTranslations('whatIf.form');
  const navigate = useNavigate();
  const [choice, setChoice] = useState(initial);
  const [problem, setProblem] = useState<Error | null>(null);
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 200);
  const losses = useLosses(cluster).items;
  const nodes = useOperation(listNodes, { cluster, search, limit: 50 }, { keepPrevious: true }).data?.items;

  const change = (changes: Partial<Choice>): void => {
    setChoice({ ...choice, ...changes });
    setProblem(null);
  };
  const simulate = (): void => {
    const found = problemOf(choice);
    setProblem(found);
    if (found) return;
    navigate(links.whatIf({ in: cluster, ...choice, selector: choice.selector.trim() }));
    onClose();
  };
  const namesField = (type: 'zone' | 'pool' | 'node', known: readonly { name: string }[]): ReactNode => (
    <TagsInput
      {...verbatim}
      label={t(type)}
      placeholder={t('pick')}
      limit={50}
      maxTags={mostNamesInLoss}
      // Names in Kubernetes differ by case.
      isDuplicate={(name, names) => names.includes(name)}
      splitChars={[',', ' ', '\n']}
      comboboxProps={{ keepMounted: false }}
      data={known.map(({ name }) => name).sort(compareText)}
      value={[...choice[type]]}
      onSearchChange={type === 'node' ? setTyped : undefined}
      onChange={(names) => change({ [type]: names })}
    />
  );
  const ofType = (wanted: string): typeof losses => losses.filter(({ type }) => type === wanted);
  return (
    <ConfirmDialog
      opened
      size={560}
      title={t('title', { cluster })}
      confirmLabel={t('submit')}
      onConfirm={simulate}
      onClose={onClose}
    >
      <Text c="dimmed">{t('hint')}</Text>
      {namesField('zone', ofType('zone'))}
      {namesField('pool', ofType('pool'))}
      {namesField('node', nodes ?? [])}
      <TextInput
        {...verbatim}
        label={t('selector')}
        description={t('selectorHint')}
        placeholder="kubernetes.io/arch=arm64"
        value={choice.selector}
        onChange={(event) => change({ selector: event.currentTarget.value })}
      />
      <ErrorNotice error={problem} />
    </ConfirmDialog>
  );
}

function problemOf(choice: Choice): Error | null {
  if (isEmpty(choice)) return new ApiError(400, reason('what_if_needs_loss'));
  try {
    parseLabelSelector(choice.selector);
    return null;
  } catch (error) {
    if (error instanceof InvalidInput) return error;
    throw error;
  }
}
