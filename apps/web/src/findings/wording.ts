import { useTranslations } from 'next-intl';
import type { Tone } from '../kit/status';
import { en } from './messages.en';

export function toneOf(severity: string): Tone {
  if (severity === 'error') return 'bad';
  return severity === 'warning' ? 'warn' : 'info';
}

const isIn = <Names extends object>(names: Names, name: string): name is string & keyof Names =>
  Object.hasOwn(names, name);

interface FindingWords {
  readonly rule: (name: string) => string;
  readonly severity: (name: string) => string;
  readonly count: (count: number) => string;
}

/** A rule or severity from a newer server is shown as it is. */
export function useFindingWords(): FindingWords {
  const t = useTranslations('findings');
  return {
    rule: (name) => (isIn(en.rules, name) ? t(`rules.${name}`) : name),
    severity: (name) => (isIn(en.severity, name) ? t(`severity.${name}`) : name),
    count: (count) => t('total', { count }),
  };
}
