/** For an input that takes a name, selector or taint, which no browser should correct. */
export const verbatim = {
  spellCheck: false,
  autoCapitalize: 'none',
  autoCorrect: 'off',
  autoComplete: 'off',
} as const;
