// The whole view is in the address's query, so each can be linked to, and the server has one page to serve.
import type { ComponentProps } from 'preact';
import { type Params, queryOf } from './api.ts';
import { shared } from './shared.ts';

export type Route = Record<string, string | undefined>;

/** Where the user was on a page on leaving it. */
interface Place {
  scrollY: number;
  /** The address of the link that had the focus. */
  link?: string | null;
}

const present = (): Route => Object.fromEntries(new URLSearchParams(window.location.search));
let cameBack = false;

export const route = shared(present());
window.history.scrollRestoration = 'manual';
window.addEventListener('popstate', () => {
  cameBack = true;
  route.set(present());
});

/** Whether the browser's Back or Forward led to this view. */
export const isReturn = (): boolean => cameBack;

export function restorePlace(): void {
  const { scrollY = 0, link }: Partial<Place> = window.history.state ?? {};
  const links = [...document.querySelectorAll<HTMLElement>('main a')];
  (links.find((one) => one.getAttribute('href') === link) ?? document.querySelector('main')!).focus({
    preventScroll: true,
  });
  window.scrollTo(0, scrollY);
}

const hrefOf = (to: Params) => queryOf(to) || './';

export function go(to: Params, how: 'pushState' | 'replaceState' = 'pushState'): void {
  const place: Place = { scrollY: window.scrollY, link: document.activeElement?.getAttribute('href') };
  window.history.replaceState(place, '');
  window.history[how](null, '', hrefOf(to));
  cameBack = false;
  route.set(present());
}

/** Changes some of the present view's parameters, and goes to the first page of its list. */
export function change(changes: Params, how?: Parameters<typeof go>[1]): void {
  go({ ...route.get(), cursor: undefined, ...changes }, how);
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
