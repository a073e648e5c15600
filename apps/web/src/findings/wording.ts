import { useTranslations } from 'next-intl';
import { isKeyOf } from '../kit/is-key-of';
import type { Tone } from '../kit/status';
import { en } from './messages.en';

export function toneOf(severity: string): Tone {
  if (severity === 'error') return 'bad';
  return severity === 'warning' ? 'warn' : 'info';
}

interface FindingWords {
  readonly rule: (name: string) => string;
  readonly severity: (name: string) => string;
  readonly count: (count: number) => string;
}

/** A rule or severity from a newer server is shown as it is. */
export function useFindingWords(): FindingWords {
  const t = useTranslations('findings');
  return {
    rule: (name) => (isKeyOf(en.rules, name) ? t(`rules.${name}`) : name),
    severity: (name) => (isKeyOf(en.severity, name) ? t(`severity.${name}`) : name),
    count: (count) => t('total', { count }),
  };
}
