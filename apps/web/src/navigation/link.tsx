import NextLink from 'next/link';
import { useRouter, useSearchParams } from 'next/navigation';
import { useCallback, type ComponentProps, type ReactNode } from 'react';
import classes from './link.module.css';

/** Carries the header's clusters and instant over, unless the address has its own. */
function withScope(href: string, current: URLSearchParams): string {
  const url = new URL(href, location.href);
  for (const name of ['cluster', 'at'].filter((one) => !url.searchParams.has(one))) {
    for (const value of current.getAll(name)) url.searchParams.append(name, value);
  }
  return `${url.pathname}${url.search}${url.hash}`;
}

const staysOnPage = (href: string): boolean =>
  !href.includes('#') && new URL(href, location.href).pathname === location.pathname;

type LinkProps = Omit<ComponentProps<'a'>, 'href'> & { readonly href: string };

/** A link inside the app. Alone it looks like the name of a thing; Mantine takes it as `component`. */
export function Link({ href, className = classes.link, ...anchor }: LinkProps): ReactNode {
  const target = withScope(href, useSearchParams());
  return (
    <NextLink
      {...anchor}
      className={className}
      href={target}
      prefetch={false}
      onNavigate={(event) => {
        if (!staysOnPage(target)) return;
        event.preventDefault();
        history.pushState(null, '', target);
      }}
    />
  );
}

export function useNavigate(): (href: string, how?: { replace?: boolean }) => void {
  const router = useRouter();
  return useCallback(
    (href, { replace = false } = {}) => {
      const target = withScope(href, new URLSearchParams(location.search));
      if (staysOnPage(target)) history[replace ? 'replaceState' : 'pushState'](null, '', target);
      else router[replace ? 'replace' : 'push'](target);
    },
    [router],
  );
}
