import { NumberInput, type NumberInputProps } from '@mantine/core';
import type { ReactNode } from 'react';

interface CountInputProps extends Omit<NumberInputProps, 'value' | 'onChange'> {
  /** Null while it is empty. */
  readonly value: number | null;
  readonly onChange: (count: number | null) => void;
}

export function CountInput({ value, onChange, ...input }: CountInputProps): ReactNode {
  return (
    <NumberInput
      hideControls
      allowDecimal={false}
      allowNegative={false}
      {...input}
      value={value ?? ''}
      onChange={(typed) => onChange(typed === '' ? null : Number(typed))}
    />
  );
}
