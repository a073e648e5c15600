import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconPlus, IconX } from '@tabler/icons-react';
import type { FieldProblem, Toleration } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Notice } from '../../kit/notice';
import { Panel } from '../../kit/page';
import { RowButton } from '../editing/row-button';
import classes from '../plans.module.css';
import { placeOfEffect } from './list-edit';
import { TolerationFields } from './toleration-fields';

/** The id lets a row keep the focus as it moves. */
export interface Entry {
  readonly id: number;
  readonly toleration: Toleration;
}

export const entriesOf = (list: readonly Toleration[]): Entry[] =>
  list.map((toleration, id) => ({ id, toleration }));

interface TolerationListProps {
  readonly entries: readonly Entry[];
  readonly problems: readonly FieldProblem[];
  readonly comparisons: boolean;
  readonly action: ReactNode;
  readonly onChange: (entries: readonly Entry[]) => void;
}

export function TolerationList({
  entries,
  problems,
  comparisons,
  action,
  onChange,
}: TolerationListProps): ReactNode {
  const t = useTranslations('planEditor.tolerations');
  const removeLabel = useTranslations('planEditor')('remove');
  const list = entries.map(({ toleration }) => toleration);
  // A new one goes first, where nothing can cut it short.
  const add = (): void =>
    onChange([
      {
        id: Math.max(-1, ...entries.map(({ id }) => id)) + 1,
        toleration: { operator: 'Equal', effect: 'NoSchedule' },
      },
      ...entries,
    ]);
  return (
    <Panel
      flush
      title={t('list')}
      description={t('listHint')}
      actions={
        <>
          {action}
          <Button variant="default" leftSection={<IconPlus size={14} />} onClick={add}>
            {t('add')}
          </Button>
        </>
      }
    >
      {entries.length === 0 && (
        <Text c="dimmed" p={14}>
          {t('none')}
        </Text>
      )}
      <ol className={classes.rows}>
        {entries.map((entry, index) => {
          const others = entries.toSpliced(index, 1);
          const moveTo = (place: number) => () => onChange(others.toSpliced(place, 0, entry));
          const better = placeOfEffect(list, index);
          return (
            <li key={entry.id}>
              <Stack gap={6} role="group" aria-label={t('entry', { number: index + 1 })}>
                <Group gap="xs" align="flex-start">
                  <TolerationFields
                    toleration={entry.toleration}
                    problems={problems.filter((problem) => problem.index === index)}
                    comparisons={comparisons}
                    onChange={(toleration) => onChange(entries.with(index, { ...entry, toleration }))}
                  />
                  <Group gap={0} mt={20} wrap="nowrap">
                    <RowButton
                      icon={IconArrowUp}
                      label={t('up')}
                      disabled={index === 0}
                      onClick={moveTo(index - 1)}
                    />
                    <RowButton
                      icon={IconArrowDown}
                      label={t('down')}
                      disabled={index === others.length}
                      onClick={moveTo(index + 1)}
                    />
                    <RowButton icon={IconX} label={removeLabel} onClick={() => onChange(others)} />
                  </Group>
                </Group>
                {better !== null && (
                  <Notice tone="warn">
                    {t('cutShort')}{' '}
                    <Anchor component="button" onClick={moveTo(better)}>
                      {t('place')}
                    </Anchor>
                  </Notice>
                )}
              </Stack>
            </li>
          );
        })}
      </ol>
    </Panel>
  );
}
