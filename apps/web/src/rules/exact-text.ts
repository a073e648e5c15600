/** For an input that takes a name, selector or taint, which no browser should correct. */
export const exactText = {
  spellCheck: false,
  autoCapitalize: 'none',
  autoComplete: 'off',
  styles: { input: { fontFamily: 'var(--mantine-font-family-monospace)' } },
} as const;
