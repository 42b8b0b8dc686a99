import type { Lines } from '@logbuddy/rules/answers';
import { useLayoutEffect, useState } from 'preact/hooks';
import { queryOf } from '../../api.ts';
import { counted, figure, shortTime } from '../../format.ts';
import { useLive } from '../../live.ts';
import { Card, Empty, Loaded, LogLines } from '../../parts/basics.tsx';
import { Field, submitting } from '../../parts/forms.tsx';
import { change, Link } from '../../route.tsx';

function summaryOf({ read, matches, logs }: Lines, query?: string): string {
  if (!query) return `The last ${counted(logs.length, 'record')}`;
  return `${figure(matches)} of the last ${counted(read, 'record')} ${matches === 1 ? 'matches' : 'match'}${matches > logs.length ? `; here are ${logs.length}` : ''}`;
}

export function RecentLines({ source, query, isFollowing }: { source: string; query?: string; isFollowing: boolean }) {
  const [typed, setTyped] = useState(query ?? '');
  useLayoutEffect(() => setTyped(query ?? ''), [query]);
  // Searching again for the same query must load it again, so each search draws the lines afresh.
  const [searches, setSearches] = useState(0);
  function search() {
    change({ query: typed.trim() });
    setSearches(searches + 1);
  }
  const follow = (
    <button
      type="button"
      class={isFollowing ? 'primary' : undefined}
      aria-pressed={isFollowing}
      onClick={() => change({ follow: !isFollowing }, 'replaceState')}
    >
      Live tail
    </button>
  );
  return (
    <Card title="Recent lines" aside={follow}>
      <form class="filters padded query" onSubmit={submitting(search)}>
        <Field label="Query" type="search" placeholder="level:error AND host:web-*" value={typed} onInput={setTyped} />
        <button type="submit">Search</button>
        {typed.trim() && (
          <Link class="button" to={{ page: 'workbench', tool: 'draft', source, query: typed.trim() }}>
            Draft an alert
          </Link>
        )}
      </form>
      <Results key={searches} source={source} query={query} isFollowing={isFollowing} />
    </Card>
  );
}

function Results({ source, query, isFollowing }: Parameters<typeof RecentLines>[0]) {
  const options = { once: !isFollowing, everyMillis: query ? 3000 : 1000, onTimerOnly: true };
  const live = useLive<Lines>(`api/v1/lines${queryOf({ source, query })}`, options);
  return (
    <Loaded live={live}>
      {(lines) =>
        lines.read === 0 ? (
          <Empty title="There are no recent lines" />
        ) : (
          <div class="padded">
            <h3 class="muted">
              {summaryOf(lines, query)}, newest first{live.loadedAt && `, as of ${shortTime(live.loadedAt, true)}`}.
              Secrets are masked.
            </h3>
            <LogLines lines={lines.logs} />
          </div>
        )
      }
    </Loaded>
  );
}
