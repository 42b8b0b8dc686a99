// Every list of the console. Its total comes with its rows, and its rows stay in place while somebody is using them.
import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type Params, queryOf } from '../api.ts';
import { counted } from '../format.ts';
import { useLive, viewMemory } from '../live.ts';
import { change, isReturn, route } from '../route.tsx';
import { ActionsHidden } from './actions.tsx';
import { Loaded } from './basics.tsx';

const PAGE_SIZE = 50;

export interface Listed<Item> {
  items: Item[];
  next: string | null;
  total?: number;
  /** The cursor that gives this page again, without the items that have come since. */
  cursor?: string;
}

interface ListProps<Item, Answer> {
  path: string;
  /** The filters. The page's cursor comes from the address. Without them, the list has a single page. */
  params?: Params;
  /** What the total counts, in the singular. */
  noun: string;
  rowClass?: string;
  keyOf(item: Item): string;
  row(item: Item, answer: Answer): ComponentChildren;
  /** Said of a row that is kept in place though it has left the list. */
  gone?: string;
  empty: ComponentChildren;
  tools?(answer: Answer): ComponentChildren;
  paused?: boolean;
  live?: Parameters<typeof useLive>[1];
}

const shownPages = viewMemory<Listed<unknown>>();

/** A finger gives no warning before it touches, so on a touch screen a list always counts as in use. */
function isInUse(list: HTMLElement | null): boolean {
  if (!list) return isReturn();
  const isPointedAt = list.matches(':hover, :has(:focus-visible, dialog)') || matchMedia('(hover: none)').matches;
  return isPointedAt || list.getBoundingClientRect().top < 0;
}

/** The page that is drawn: the newest answer or, while the list is paused or in use, the one drawn before. */
function useSteadyPage<Item>(view: string, newest: Listed<Item> | undefined, isStale: boolean, paused: boolean) {
  const element = useRef<HTMLUListElement>(null);
  const shown = useRef<{ view?: string; page?: Listed<Item> }>({});
  const [, redraw] = useState({});
  if (shown.current.view !== view) shown.current = { view, page: shownPages.recall(view) as Listed<Item> };
  const isHeld = shown.current.page?.items.length && (paused || isInUse(element.current));
  if (newest && !isStale && !isHeld) shown.current.page = newest;
  if (shown.current.page) shownPages.keep(view, shown.current.page);
  function catchUp() {
    shown.current.page = undefined;
    redraw({});
  }
  return { page: shown.current.page ?? newest, element, catchUp, release: () => redraw({}) };
}

function Pager({ cursor, next }: { cursor?: string; next: string | null }) {
  function turn(to?: string) {
    change({ cursor: to });
    document.querySelector('main')!.focus();
    window.scrollTo(0, 0);
  }
  return (
    <footer class="actions">
      {cursor && (
        <button type="button" onClick={() => turn()}>
          First page
        </button>
      )}
      {next && (
        <button type="button" onClick={() => turn(next)}>
          Next page
        </button>
      )}
    </footer>
  );
}

export function List<Item, Answer extends Listed<Item> = Listed<Item>>(props: ListProps<Item, Answer>) {
  const { path, params, noun, rowClass = '', keyOf, row, gone, empty, tools, paused = false } = props;
  const { cursor } = route.get();
  const pathAt = (at?: string) => path + (params ? queryOf({ ...params, limit: PAGE_SIZE, cursor: at }) : '');
  const live = useLive<Answer>(pathAt(cursor), props.live);
  const newest = live.data;
  const { page, element, catchUp, release } = useSteadyPage(pathAt(cursor), newest, !!live.isStale, paused);
  // New items push the drawn rows off the first page. Those rows are then loaded by their own cursor, to keep them up
  // to date.
  const hasMoved = page?.cursor !== undefined && page.cursor !== newest?.cursor && !live.isStale;
  const own = useLive<Answer>(hasMoved ? pathAt(page.cursor) : undefined, props.live);
  const latest = hasMoved && (own.isStale || !own.data) ? page : hasMoved ? own.data : newest;
  const byKey = new Map(latest?.items.map((item) => [keyOf(item), item]));
  const isBehind = page !== newest && page?.items.map(keyOf).join() !== newest?.items.map(keyOf).join();

  return (
    <section class="card" aria-label={`List of ${noun}s`}>
      <Loaded live={live}>
        {(answer) => (
          <>
            <header class="list-bar">
              <h2>{answer.total === undefined ? 'Newest first' : counted(answer.total, noun)}</h2>
              {isBehind && !live.isStale && (
                <button type="button" class="primary" onClick={catchUp}>
                  {Number(newest?.cursor) > Number(page?.cursor) ? 'Show newer' : 'Update list'}
                </button>
              )}
              {tools && <div class="actions">{tools(answer)}</div>}
            </header>
            {page!.items.length === 0 && empty}
            <ul class="rows" ref={element} onPointerLeave={release}>
              {page!.items.map((drawn) => {
                const item = byKey.get(keyOf(drawn));
                return (
                  <li key={keyOf(drawn)} class={item ? rowClass : `${rowClass} gone`} tabIndex={-1}>
                    <ActionsHidden.Provider value={!item}>{row(item ?? drawn, answer)}</ActionsHidden.Provider>
                    {!item && <span class="gone-note">{gone ?? 'no longer in this list'}</span>}
                  </li>
                );
              })}
            </ul>
            {params && (cursor || page!.next) && <Pager cursor={cursor} next={page!.next} />}
          </>
        )}
      </Loaded>
    </section>
  );
}
