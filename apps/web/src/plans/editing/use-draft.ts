import { useState } from 'react';
import { useUrlState } from '../../navigation/use-url-state';

const prefix = 'taintdeck-draft-';

/** A form that Back and a reload return to. It may be long, so the address only names it in this tab's storage. */
export function useDraft<Form extends object>(
  initial: () => Form,
): readonly [Form, (changes: Partial<Form>) => void] {
  const [{ draft }, setView] = useUrlState({ draft: '' });
  const [form, setForm] = useState(() => ({
    ...initial(),
    ...(JSON.parse(sessionStorage.getItem(prefix + draft) ?? '{}') as Partial<Form>),
  }));
  const change = (changes: Partial<Form>): void => {
    const next = { ...form, ...changes };
    const id = draft || Date.now().toString(36);
    setForm(next);
    sessionStorage.setItem(prefix + id, JSON.stringify(next));
    setView({ draft: id }, { replace: true });
  };
  return [form, change];
}
