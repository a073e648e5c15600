export const smallHint = { description: { fontSize: 'var(--mantine-font-size-xs)' } };

/** For a field with its hint below it, so that neighbours stay in line. */
export const hintedField = {
  size: 'xs',
  styles: smallHint,
  inputWrapperOrder: ['label', 'input', 'description'] as ('label' | 'input' | 'description')[],
};
