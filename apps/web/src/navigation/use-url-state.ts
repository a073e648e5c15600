import { useSearchParams } from 'next/navigation';
import { useMemo, useState } from 'react';

type Value = string | number | boolean | readonly string[];
type Widened<Default> = Default extends boolean
  ? boolean
  : Default extends number
    ? number
    : Default extends string
      ? string
      : readonly string[];
type State<Defaults> = { readonly [Name in keyof Defaults]: Widened<Defaults[Name]> };

/** `replace` leaves no step for Back: use it for typing and for moving a cursor. */
export type SetUrlState<Defaults> = (changes: Partial<State<Defaults>>, how?: { replace?: boolean }) => void;

/** View state in the query string. Each default gives its type, and is left out of the address. */
export function useUrlState<Defaults extends Record<string, Value>>(
  defaults: Defaults,
): readonly [State<Defaults>, SetUrlState<Defaults>] {
  const routed = useSearchParams();
  // The router follows in a transition. A control that was just clicked must not wait for it.
  const [own, setOwn] = useState<{ routed: URLSearchParams; query: URLSearchParams }>({
    routed,
    query: routed,
  });
  if (own.routed !== routed) setOwn({ routed, query: routed });
  const { query } = own;
  // Through text, so that the state and its lists keep their identity until a value changes.
  const current = JSON.stringify(
    Object.fromEntries(
      Object.entries(defaults).map(([name, value]) => [name, read(query.getAll(name), value)]),
    ),
  );
  const initial = JSON.stringify(defaults);
  const state = useMemo(() => JSON.parse(current) as State<Defaults>, [current]);
  const setState = useMemo(
    () =>
      setterOf(JSON.parse(initial) as Defaults, (written) => setOwn((last) => ({ ...last, query: written }))),
    [initial],
  );
  return [state, setState];
}

function read(given: readonly string[], fallback: Value): Value {
  const [first] = given;
  if (first === undefined) return fallback;
  if (typeof fallback === 'boolean') return first !== 'false';
  if (typeof fallback === 'number') return Number.isFinite(Number(first)) ? Number(first) : fallback;
  return typeof fallback === 'string' ? first : given;
}

function setterOf<Defaults extends Record<string, Value>>(
  defaults: Defaults,
  onWrite: (query: URLSearchParams) => void,
): SetUrlState<Defaults> {
  return (changes, { replace = false } = {}) => {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries<Value | undefined>(changes)) {
      url.searchParams.delete(name);
      if (value === undefined || JSON.stringify(value) === JSON.stringify(defaults[name])) continue;
      for (const one of [value].flat()) url.searchParams.append(name, String(one));
    }
    if (url.href === location.href) return;
    history[replace ? 'replaceState' : 'pushState'](null, '', url);
    onWrite(url.searchParams);
  };
}
