import { TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';

interface InstantInputProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  /** RFC 3339, or empty. */
  readonly value: string;
  readonly onChange: (instant: string) => void;
}

/** A date and time in the reader's zone. */
export function InstantInput({ value, onChange, ...input }: InstantInputProps): ReactNode {
  return (
    <TextInput
      {...input}
      type="datetime-local"
      step={1}
      max="9999-12-31T23:59:59"
      value={wallClockOf(value)}
      onChange={({ currentTarget }) => {
        const typed = new Date(currentTarget.value);
        onChange(Number.isNaN(typed.getTime()) ? '' : typed.toISOString());
      }}
    />
  );
}

function wallClockOf(instant: string): string {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return '';
  const wall = new Date(date);
  wall.setUTCFullYear(date.getFullYear(), date.getMonth(), date.getDate());
  wall.setUTCHours(date.getHours(), date.getMinutes(), date.getSeconds());
  return wall.toISOString().slice(0, 19);
}
