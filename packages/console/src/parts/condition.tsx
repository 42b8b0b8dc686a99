// LogBuddy's own condition. The banners and the indicator in the header come from one list, so they cannot disagree.
import type { Status } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { counted, relativeTime, sentence, shortTime, visibleText } from '../format.ts';
import { guardInput } from '../input-guard.ts';
import type { Live } from '../live.ts';
import { Link } from '../route.tsx';
import { WakeButton } from './controls.tsx';

interface Problem {
  tone: 'error' | 'warning';
  /** For the indicator. */
  short: string;
  title: string;
  detail: string;
  control?: ComponentChildren;
}

function readingProblem({ sources }: Status): Problem | undefined {
  const control = <Link to={{ page: 'sources' }}>See the sources</Link>;
  const failing = sources.filter(({ state }) => state === 'failing');
  const [first] = [...failing, ...sources];
  const detail = first ? `${first.name}: ${visibleText(first.error ?? first.state)}` : 'The config has none.';
  if (!sources.some(({ state }) => state === 'running'))
    return { tone: 'error', short: 'Not reading', title: 'No source is being read.', detail, control };
  if (failing.length === 0) return undefined;
  const title = `${counted(failing.length, 'source')} of ${sources.length} ${failing.length === 1 ? 'is' : 'are'} failing.`;
  return { tone: 'warning', short: `${failing.length} failing`, title, detail, control };
}

function problemsOf({ data, error, loadedAt }: Live<Status>): Problem[] {
  if (error) {
    const age = loadedAt ? `This page shows what was known at ${shortTime(loadedAt, true)}. ` : '';
    const detail = `Alerts may not be going out. ${age}Trying again…`;
    return [{ tone: 'error', short: 'No answer', title: sentence(error.message), detail }];
  }
  if (!data) return [];
  const { sleeping, sleepingUntil: until, reloadFailure } = data;
  const waking = until ? `It wakes at ${shortTime(until)}, ${relativeTime(until)}.` : 'It sleeps until it is woken.';
  const problems: (Problem | false | undefined)[] = [
    readingProblem(data),
    sleeping && {
      tone: 'warning',
      short: 'Asleep',
      title: 'LogBuddy is asleep.',
      detail: `Log lines are ignored, and raise no alerts. ${waking}`,
      control: <WakeButton />,
    },
    reloadFailure && {
      tone: 'warning',
      short: 'Old config',
      title: `The reload at ${shortTime(reloadFailure.at)} failed, so the old config runs on.`,
      detail: visibleText(reloadFailure.faults[0]?.slice(0, 300) ?? ''),
    },
  ];
  return problems.flatMap((problem) => problem || []);
}

export function Indicator({ status, isConnected }: { status: Live<Status>; isConnected: boolean }) {
  const [worst] = problemsOf(status);
  if (worst) return <span class={`state ${worst.tone}`}>{worst.short}</span>;
  if (!status.data || !isConnected) return <span class="state plain">Connecting</span>;
  const { sources } = status.data;
  const running = sources.filter(({ state }) => state === 'running').length;
  if (running === sources.length) return <span class="state good">Live</span>;
  return (
    <Link class="state warning" to={{ page: 'sources' }}>
      Reading {running} of {sources.length}
    </Link>
  );
}

export function Banners({ status }: { status: Live<Status> }) {
  const problems = problemsOf(status);
  // A banner that comes or goes moves the page under the pointer.
  const count = useRef(problems.length);
  useLayoutEffect(() => {
    if (count.current !== problems.length) guardInput();
    count.current = problems.length;
  });
  return (
    <div class="banners">
      {problems.map(({ tone, short, title, detail, control }) => (
        <div key={short} class={`banner ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
          <p>
            <strong>{title}</strong> {detail}
          </p>
          {control}
        </div>
      ))}
    </div>
  );
}
