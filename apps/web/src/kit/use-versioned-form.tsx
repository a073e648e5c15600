import { Button, Stack, Text } from '@mantine/core';
import { ApiError, type Conflict } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { DiffLines } from './list-diff';
import { changesBetween, mergeEdits, type FieldChange } from './merge-edits';
import { Notice } from './notice';

/** The `useAction` that saves the form. */
export interface SaveAction {
  readonly error: Error | null;
  readonly reset: () => void;
}

interface VersionedFormOptions<Stored, Values> {
  /** Read only when the form opens. Undefined in a form that creates. */
  readonly stored: (Stored & { readonly resourceVersion: string }) | undefined;
  readonly valuesOf: (stored: Stored | undefined) => Values;
  readonly form: { readonly values: Values; readonly setValues: (values: Values) => void };
  readonly action: SaveAction;
  readonly labels: { readonly [Field in keyof Values]?: string };
  /** Shows a value, or an item of a list, that is not plain text. */
  readonly show?: (item: unknown, field: string) => ReactNode;
}

export interface VersionedForm<Stored> {
  /** To send with the change. */
  readonly resourceVersion: string | undefined;
  /** Stands in for the action's error, unless null. */
  readonly notice: ReactNode;
  /** Whether it holds anything that has not been saved. */
  readonly isDirty: boolean;
  /** Starts again from what is stored, for a form that stays open. */
  readonly load: (stored: Stored & { readonly resourceVersion: string }) => void;
}

/** For a form that replaces a stored thing. If someone else saved first, it shows their change and merges it in. */
export function useVersionedForm<Stored, Values extends Record<string, unknown>>(
  options: VersionedFormOptions<Stored, Values>,
): VersionedForm<Stored> {
  const { stored, valuesOf, form, action } = options;
  const t = useTranslations('kit.conflict');
  const [base, setBase] = useState({ values: valuesOf(stored), resourceVersion: stored?.resourceVersion });
  const [merged, setMerged] = useState<readonly FieldChange[] | null>(null);
  const { error } = action;

  let notice: ReactNode = null;
  if (error instanceof ApiError && error.reason.code === 'changed_since_read') {
    const { current, resourceVersion } = error.details as Conflict<Stored>;
    const theirs = valuesOf(current);
    const changes = changesBetween(base.values, theirs);
    const merge = (): void => {
      form.setValues(mergeEdits(base.values, form.values, theirs));
      setBase({ values: theirs, resourceVersion });
      setMerged(changes);
      action.reset();
    };
    notice = (
      <Notice tone="bad" title={t('title')}>
        <Changes {...options} changes={changes} />
        <Button variant="default" mt="xs" onClick={merge}>
          {t('merge')}
        </Button>
      </Notice>
    );
  } else if (merged && !error) {
    notice = (
      <Notice title={t('merged')}>
        <Changes {...options} changes={merged} />
      </Notice>
    );
  }
  return {
    resourceVersion: base.resourceVersion,
    notice,
    isDirty: changesBetween(base.values, form.values).length > 0,
    load: (latest) => {
      form.setValues(valuesOf(latest));
      setBase({ values: valuesOf(latest), resourceVersion: latest.resourceVersion });
      setMerged(null);
    },
  };
}

interface ChangesProps extends Pick<
  VersionedFormOptions<unknown, Record<string, unknown>>,
  'labels' | 'show'
> {
  readonly changes: readonly FieldChange[];
}

function Changes({ changes, labels, show }: ChangesProps): ReactNode {
  const t = useTranslations('kit.conflict');
  if (changes.length === 0) return <div>{t('elsewhere')}</div>;
  const shown = (item: unknown, field: string): ReactNode =>
    show?.(item, field) ?? <code>{String(item)}</code>;
  const isSet = ({ item }: { item: unknown }): boolean => item !== '' && item !== null;
  return (
    <Stack gap={6} mt={4}>
      {changes.map(({ field, removed, added }) => (
        <div key={field}>
          <Text size="xs" c="dimmed">
            {labels[field] ?? field}
          </Text>
          <DiffLines
            lines={[
              ...removed.map((item) => ({ step: 'removed' as const, item })),
              ...added.map((item) => ({ step: 'added' as const, item })),
            ].filter(isSet)}
          >
            {(item) => shown(item, field)}
          </DiffLines>
        </div>
      ))}
    </Stack>
  );
}
