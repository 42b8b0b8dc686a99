import type { Status } from '@logbuddy/rules/answers';
import type { FunctionComponent } from 'preact';
import { useEffect, useErrorBoundary, useRef, useState } from 'preact/hooks';
import { locked, signOut, token } from './api.ts';
import { figure, relativeTime, sentence, shortTime, visibleText } from './format.ts';
import { type Live, useEvents, useLive } from './live.ts';
import { Alerts } from './pages/alerts.tsx';
import { DeadLetters } from './pages/dead-letters.tsx';
import { Login } from './pages/login.tsx';
import { NotificationPage } from './pages/notification.tsx';
import { Overview } from './pages/overview.tsx';
import { Rules } from './pages/rules.tsx';
import { Silences } from './pages/silences.tsx';
import { Workbench } from './pages/workbench/index.tsx';
import { Action, Toast } from './parts/actions.tsx';
import { Notice } from './parts/basics.tsx';
import { wake } from './parts/controls.tsx';
import { Link, type Route, route } from './route.tsx';

export interface PageProps {
  route: Route;
  status: Live<Status>;
}

const PAGES = new Map<string, [title: string, page: FunctionComponent<PageProps>]>([
  ['', ['Overview', Overview]],
  ['alerts', ['Alerts', Alerts]],
  ['rules', ['Rules', Rules]],
  ['workbench', ['Workbench', Workbench]],
  ['silences', ['Silences', Silences]],
  ['dead-letters', ['Dead letters', DeadLetters]],
]);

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

function Banners({ status: { data, error, loadedAt } }: Pick<PageProps, 'status'>) {
  const isReading = data?.sources.some(({ state }) => state === 'running');
  const failing = !error && !isReading && data?.sources.find(({ state }) => state === 'failing');
  return (
    <>
      {error && (
        <div class="banner error" role="alert">
          <p>
            <strong>{sentence(error.message)}</strong> Alerts may not be going out.{' '}
            {loadedAt && `This page shows what was known at ${shortTime(loadedAt, true)}. `}Trying again…
          </p>
        </div>
      )}
      {failing && (
        <div class="banner error" role="alert">
          <p>
            <strong>No source is being read.</strong> {failing.name}: {visibleText(failing.error ?? 'failing')}
          </p>
        </div>
      )}
      {data?.sleeping && (
        <div class="banner warning" role="status">
          <p>
            <strong>LogBuddy is asleep.</strong> Log lines are ignored, and raise no alerts.{' '}
            {data.sleepingUntil
              ? `It wakes at ${shortTime(data.sleepingUntil)}, ${relativeTime(data.sleepingUntil)}.`
              : 'It sleeps until it is woken.'}
          </p>
          <Action run={wake}>Wake now</Action>
        </div>
      )}
    </>
  );
}

function Guarded({ page: Page, ...props }: PageProps & { page: FunctionComponent<PageProps> }) {
  const [error] = useErrorBoundary();
  return error ? (
    <Notice tone="error" title="This page cannot be drawn." lines={[String(error)]} />
  ) : (
    <Page {...props} />
  );
}

function Console() {
  const present = route.use();
  const status = useLive<Status>('api/v1/status', { everyMillis: 2000 });
  const isLive = useEvents() && !status.error;
  const name = present.notification ? 'alerts' : PAGES.has(present.page ?? '') ? (present.page ?? '') : '';
  const [title, page] = present.notification ? ['Notification', NotificationPage] : PAGES.get(name)!;
  const view = present.notification ?? name;
  const dead = status.data?.deliveries?.dead ?? 0;

  const main = useRef<HTMLElement>(null);
  const shown = useRef(view);
  useEffect(() => {
    document.title = `${title} · LogBuddy`;
    document.querySelector('nav [aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
    if (shown.current === view) return;
    shown.current = view;
    main.current!.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [view, title]);

  // Until the first answer, it is not known whether a login is due.
  const isKnown = status.data ?? status.error;
  // A page asks for its data meanwhile, unless it opens with a form: nothing hidden can take the focus.
  const isDrawn = isKnown || (page !== Workbench && page !== Silences);
  return (
    <div hidden={!isKnown}>
      <button type="button" class="skip" onClick={() => main.current!.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <Link class="brand" to={{}}>
          <img src="icon.svg" alt="" width="24" height="24" /> LogBuddy
        </Link>
        <nav aria-label="Pages">
          {[...PAGES].map(([page, [text]]) => (
            <Link key={page} to={{ page }} aria-current={page === name ? 'page' : undefined}>
              {text}
              {page === 'dead-letters' && dead > 0 && <span class="count">{figure(dead)}</span>}
            </Link>
          ))}
        </nav>
        <div class="tools">
          <span class={isLive ? 'state good' : 'state plain'}>{isLive ? 'Live' : 'Connecting'}</span>
          <ThemeButton />
          {token.get() && (
            <button type="button" class="bare" onClick={signOut}>
              Sign out
            </button>
          )}
        </div>
      </header>
      <Banners status={status} />
      <main ref={main} tabIndex={-1}>
        {isDrawn && <Guarded key={view} page={page} route={present} status={status} />}
      </main>
      <Toast />
    </div>
  );
}

export function App() {
  return locked.use() ? <Login /> : <Console />;
}
