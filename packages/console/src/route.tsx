// The whole view is in the address's query, so each can be linked to, and the server has one page to serve.
import type { ComponentProps } from 'preact';
import { type Params, queryOf } from './api.ts';
import { shared } from './shared.ts';

export type Route = Record<string, string | undefined>;

const present = (): Route => Object.fromEntries(new URLSearchParams(window.location.search));

export const route = shared(present());
window.addEventListener('popstate', () => route.set(present()));

const hrefOf = (to: Params) => queryOf(to) || './';

export function go(to: Params, how: 'pushState' | 'replaceState' = 'pushState'): void {
  window.history[how](null, '', hrefOf(to));
  route.set(present());
}

export function Link({
  to,
  children,
  ...rest
}: { to: Params } & Pick<ComponentProps<'a'>, 'class' | 'children' | 'aria-current' | 'aria-label'>) {
  const follow = (click: MouseEvent) => {
    if (click.metaKey || click.ctrlKey || click.shiftKey || click.altKey) return;
    click.preventDefault();
    go(to);
  };
  return (
    <a href={hrefOf(to)} onClick={follow} {...rest}>
      {children}
    </a>
  );
}
