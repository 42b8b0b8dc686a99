// The frame around every page: navigation, LogBuddy's own condition, and signing in.
import type { Me, Status } from '@logbuddy/rules/answers';
import type { FunctionComponent } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { figure } from './format.ts';
import { useEvents, useLive } from './live.ts';
import type { PageProps } from './page.ts';
import { Alerts } from './pages/alerts.tsx';
import { Audit } from './pages/audit.tsx';
import { DeadLetters } from './pages/dead-letters.tsx';
import { IncidentPage } from './pages/incident.tsx';
import { Incidents } from './pages/incidents.tsx';
import { Login } from './pages/login.tsx';
import { NotificationPage } from './pages/notification.tsx';
import { Rules } from './pages/rules.tsx';
import { Silences } from './pages/silences/index.tsx';
import { SourcePage } from './pages/source/index.tsx';
import { Sources } from './pages/sources.tsx';
import { Workbench } from './pages/workbench/index.tsx';
import { Toast } from './parts/actions.tsx';
import { Notice } from './parts/basics.tsx';
import { Banners, Indicator } from './parts/condition.tsx';
import { isReturn, Link, type Route, restorePlace, route } from './route.tsx';
import { locked, me, signOut, token } from './session.ts';

type Page = FunctionComponent<PageProps>;

/** The pages in the navigation, by the address's `page`. */
const PAGES = new Map<string, [title: string, page: Page]>([
  ['', ['Incidents', Incidents]],
  ['alerts', ['Alerts', Alerts]],
  ['sources', ['Sources', Sources]],
  ['rules', ['Rules', Rules]],
  ['workbench', ['Workbench', Workbench]],
  ['silences', ['Silences', Silences]],
  ['dead-letters', ['Dead letters', DeadLetters]],
  ['audit', ['Audit log', Audit]],
]);

/** `section` is the entry of the navigation that it belongs to. A new `key` draws the page afresh. */
function viewOf({ incident, notification, page = '', source }: Route) {
  if (incident) return { section: '', key: `incident ${incident}`, title: 'Incident', page: IncidentPage };
  if (notification) return { section: 'alerts', key: notification, title: 'Notification', page: NotificationPage };
  if (page === 'sources' && source) return { section: page, key: `source ${source}`, title: source, page: SourcePage };
  const section = PAGES.has(page) ? page : '';
  const [title, component] = PAGES.get(section)!;
  return { section, key: section, title, page: component };
}

const THEME = 'logbuddy-theme';
const THEMES = ['auto', 'light', 'dark'];
document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? 'auto';

function ThemeButton() {
  const [theme, setTheme] = useState(document.documentElement.dataset.theme!);
  function next() {
    const chosen = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length]!;
    localStorage.setItem(THEME, chosen);
    document.documentElement.dataset.theme = chosen;
    setTheme(chosen);
  }
  return (
    <button type="button" class="bare" onClick={next}>
      Theme: {theme}
    </button>
  );
}

/** `j` and `k` walk through the rows of a list. */
function walkRows({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
  const step = { j: 1, k: -1 }[key];
  if (!step || ctrlKey || metaKey || altKey || (target as Element).closest('input, textarea, select, dialog')) return;
  const links = [...document.querySelectorAll<HTMLElement>('.row-link')];
  links[links.findIndex((link) => link.closest('li')!.contains(target as Node)) + step]?.focus();
}
document.addEventListener('keydown', walkRows);

function Guarded({ page: Page, ...props }: PageProps & { page: Page }) {
  const [error] = useErrorBoundary();
  return error ? (
    <Notice tone="error" title="This page cannot be drawn." lines={[String(error)]} />
  ) : (
    <Page {...props} />
  );
}

function Account() {
  // A reload of the config may change the token's role.
  const { data } = useLive<Me>('api/v1/me', { onTimerOnly: true });
  useLayoutEffect(() => me.set(data), [data?.name, data?.role]);
  return (
    <footer class="account">
      {token.get() && data && (
        <span class="muted">
          Signed in as <b>{data.name}</b>, with the role <b>{data.role}</b>
        </span>
      )}
      <ThemeButton />
      {token.get() && (
        <button type="button" class="bare" onClick={signOut}>
          Sign out
        </button>
      )}
    </footer>
  );
}

function Console() {
  const present = route.use();
  const status = useLive<Status>('api/v1/status', { everyMillis: 2000, limitMillis: 5000 });
  const isConnected = useEvents();
  const { section, key, title, page } = viewOf(present);
  const dead = status.data?.deliveries?.dead ?? 0;

  const main = useRef<HTMLElement>(null);
  const shown = useRef<string>(null);
  useLayoutEffect(() => {
    document.title = `${title} · LogBuddy`;
    if (isReturn()) restorePlace();
    else if (shown.current !== key) {
      main.current!.focus({ preventScroll: true });
      window.scrollTo(0, 0);
    }
    shown.current = key;
  }, [present]);

  return (
    <>
      <button type="button" class="skip" onClick={() => main.current!.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <Link class="brand" to={{}}>
          <img src="icon.svg" alt="" width="24" height="24" /> LogBuddy
        </Link>
        <nav aria-label="Pages">
          {[...PAGES].map(([page, [text]]) => (
            <Link key={page} to={{ page }} aria-current={page === section ? 'page' : undefined}>
              {text}
              {page === 'dead-letters' && dead > 0 && <span class="count">{figure(dead)}</span>}
            </Link>
          ))}
        </nav>
        <Indicator status={status} isConnected={isConnected} />
      </header>
      <Banners status={status} />
      <main ref={main} tabIndex={-1} class={status.error ? 'outdated' : undefined}>
        <Guarded key={key} page={page} route={present} status={status} />
      </main>
      <Account />
      <Toast />
    </>
  );
}

export function App() {
  return locked.use() ? <Login /> : <Console />;
}
