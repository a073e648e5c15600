import { Select } from '@mantine/core';
import type { ReactNode } from 'react';

interface FilterSelectProps {
  readonly label: string;
  readonly width: number;
  readonly options: readonly (string | { readonly value: string; readonly label: string })[];
  /** Empty when the filter is not set. */
  readonly value: string;
  readonly onChange: (value: string) => void;
}

export function FilterSelect({ label, width, options, value, onChange }: FilterSelectProps): ReactNode {
  return (
    <Select
      size="xs"
      flex={`1 1 ${width}px`}
      maw={width * 1.5}
      aria-label={label}
      placeholder={label}
      data={options}
      limit={200}
      searchable={options.length > 8}
      clearable
      comboboxProps={{ width: 'max-content', position: 'bottom-start', keepMounted: false }}
      styles={{ dropdown: { maxWidth: 'min(480px, 94vw)' }, option: { overflowWrap: 'anywhere' } }}
      value={value || null}
      onChange={(chosen) => onChange(chosen ?? '')}
    />
  );
}
