import { verbatim } from '../kit/verbatim';

/** For an input that holds Kubernetes' text rather than words. */
export const exactText = {
  ...verbatim,
  styles: { input: { fontFamily: 'var(--mantine-font-family-monospace)' } },
} as const;
