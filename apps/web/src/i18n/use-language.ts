import { useLocalStorage } from '@mantine/hooks';
import type { Locale } from '@taintdeck/contract';

export function useLanguage(): readonly [Locale, (locale: Locale) => void] {
  const [chosen, choose] = useLocalStorage({
    key: 'taintdeck-language',
    defaultValue: '',
    getInitialValueInEffect: false,
  });
  return [(chosen || navigator.language).startsWith('zh') ? 'zh' : 'en', choose];
}
