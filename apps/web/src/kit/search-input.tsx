import { TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';

interface SearchInputProps extends Omit<TextInputProps, 'value' | 'onChange' | 'label'> {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

/** A filter that reports when typing pauses, and follows its value when Back or a link changes it. */
export function SearchInput({ label, value, onChange, ...input }: SearchInputProps): ReactNode {
  const [text, setText] = useState(value);
  const [seen, setSeen] = useState(value);
  const [sent, setSent] = useState<string | null>(null);
  if (value !== seen) {
    setSeen(value);
    setSent(null);
    if (value !== sent) setText(value);
  }
  const report = useDebouncedCallback((typed: string) => {
    setSent(typed);
    onChange(typed);
  }, 250);
  return (
    <TextInput
      type="search"
      size="xs"
      w={240}
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      autoCapitalize="none"
      leftSection={<IconSearch size={14} />}
      {...input}
      value={text}
      onChange={({ currentTarget }) => {
        setText(currentTarget.value);
        report(currentTarget.value);
      }}
      onBlur={() => report.flush()}
    />
  );
}
