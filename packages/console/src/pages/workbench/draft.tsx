import type { Backtest, ListedRule, RulePage } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { queryOf } from '../../api.ts';
import { counted, figure, flowText, shortTime } from '../../format.ts';
import { useLive } from '../../live.ts';
import { CopyButton } from '../../parts/actions.tsx';
import { Card, Empty, Failure, Loaded, LogLines, Notice } from '../../parts/basics.tsx';
import { Segments, submitting } from '../../parts/forms.tsx';
import { NotificationRow } from '../../parts/notifications.tsx';
import { drafts, pastedLines } from '../../typed.ts';
import { Editor, useTrial } from './trial.tsx';

const LOGS = { recent: 'Recent lines', pasted: 'Pasted lines' };

const ruleText = (name: string, check: unknown, logTargetCount: number) => `rules:
  ${flowText(name)}:
    check: ${flowText(check)}
    logTargetCount: ${logTargetCount}
`;

const alertText = (source: string) => `alerts:
  my-alert:
    source: ${flowText(source)}
    requiredRules: [my-rule]
    timeWindowMillis: 1m
    groupBy: []
    alertEndpoints: []
`;

/** A named rule that this source uses keeps its name, so that the draft is tried with the config's own alerts. */
function startOf(source: string, rule?: ListedRule, query?: string): string {
  if (rule?.kind === 'named' && rule.uses.some((use) => use.source === source && use.alerts.length > 0))
    return ruleText(rule.name, rule.check, rule.logTargetCount);
  const count = rule?.logTargetCount ?? (query ? 1 : 3);
  return ruleText('my-rule', rule?.check ?? query ?? { level: 'ERROR' }, count) + alertText(source);
}

function Result({ result }: { result: Backtest }) {
  const { read, parseFailures, from, to, rules, alerts, total, notifications, warnings, caveats } = result;
  if (read === 0)
    return (
      <div class="card">
        <Empty title="There are no lines to try it on">The source has had none lately. Paste some instead.</Empty>
      </div>
    );
  return (
    <>
      <p class="lead" role="status">
        <strong>{alerts.length > 0 ? counted(total, 'notification') : 'Only matches'}</strong> from{' '}
        {counted(read, 'record')}
        {from && (
          <span class="muted">
            , {shortTime(from, true)} to {shortTime(to!, true)}
          </span>
        )}
      </p>
      <p class="muted">
        {alerts.length > 0
          ? `Tried with ${alerts.slice(0, 10).join(', ')}${alerts.length > 10 ? ' and others' : ''}.`
          : 'No alert of this source uses these rules, so they send nothing.'}
      </p>
      {caveats.map((text) => (
        <Notice key={text} tone="warning" title={text} />
      ))}
      {parseFailures > 0 && <Notice tone="warning" title={`${counted(parseFailures, 'record')} did not parse.`} />}
      {warnings.length > 0 && <Notice tone="warning" title="Before you save it:" lines={warnings} />}
      {total > 0 && (
        <Card
          title="Would have been raised"
          aside={total > notifications.length && <span class="muted">the newest {notifications.length}</span>}
        >
          <ul class="rows capped">
            {notifications.map((item) => (
              <li key={item.id} class="notification">
                <NotificationRow item={item} trial />
              </li>
            ))}
          </ul>
        </Card>
      )}
      {rules.map(({ name, matches, logs }) => (
        <Card
          key={name}
          title={name}
          aside={
            <span class="muted">
              matches {figure(matches)} of {figure(read)}
              {matches > logs.length && `; the last ${logs.length}`}
            </span>
          }
        >
          {matches > 0 ? (
            <div class="padded">
              <LogLines lines={logs} />
            </div>
          ) : (
            <Empty title="No line matches">“Explain a line” shows the fields that a line has.</Empty>
          )}
        </Card>
      ))}
    </>
  );
}

interface DraftProps {
  source: string;
  /** What to start from: the id of a rule in the catalogue, or a query. */
  rule?: string;
  query?: string;
  picker: ComponentChildren;
}

function DraftForm({ source, rule, query, picker, start }: DraftProps & { start: string }) {
  const { data, error, isBusy, run } = useTrial<Backtest>('api/v1/backtest');
  const [log, setLog] = useState<keyof typeof LOGS>('recent');
  const [typed, lines] = [drafts.use(), pastedLines.use()];
  const key = JSON.stringify([source, rule, query]);
  const draft = typed[key] ?? start;
  const body = { source, draft, lines: log === 'pasted' ? lines : undefined };
  const [tried, setTried] = useState<typeof body>();
  function attempt() {
    setTried(body);
    void run(body);
  }
  useLayoutEffect(() => void (query && attempt()), []);
  const isChanged = tried && (tried.draft !== draft || tried.lines !== body.lines);
  return (
    <div class="columns even">
      <form class="card form" onSubmit={submitting(attempt)}>
        <Editor label="Draft" rows={14} value={draft} onChange={(text) => drafts.set({ ...typed, [key]: text })} />
        <div class="filters">
          {picker}
          <Segments label="Try it on" value={log} options={LOGS} onChange={setLog} />
        </div>
        {log === 'pasted' && (
          <Editor
            label="Lines"
            rows={6}
            placeholder="Paste lines as they stand in the log"
            value={lines}
            onChange={pastedLines.set}
          />
        )}
        <div class="actions">
          <button type="submit" class="primary" aria-busy={isBusy}>
            Try it
          </button>
          <CopyButton text={draft}>Copy config</CopyButton>
          {draft !== start && (
            <button type="button" class="bare" onClick={() => drafts.set({ ...typed, [key]: start })}>
              Start again
            </button>
          )}
        </div>
        <p class="muted">
          To keep it, save it as a file such as <code>conf.d/my-alert.yaml</code> and reload the config. Change a rule
          that exists in its own file.
        </p>
      </form>
      <div class="stack" aria-busy={isBusy}>
        {isChanged && <Notice tone="plain" title="This is the result from before your last change." />}
        {error ? (
          <Failure error={error} />
        ) : data ? (
          <Result result={data} />
        ) : (
          <Empty title="See what it would have done">
            The draft runs through the same engine as the live alerts. Ctrl+Enter tries it.
          </Empty>
        )}
      </div>
    </div>
  );
}

export function Draft(props: DraftProps) {
  const { source, rule: id, query } = props;
  const found = useLive<RulePage>(id && `api/v1/catalogue/rules${queryOf({ id })}`, { once: true });
  if (!id) return <DraftForm {...props} start={startOf(source, undefined, query)} />;
  return <Loaded live={found}>{({ items }) => <DraftForm {...props} start={startOf(source, items[0])} />}</Loaded>;
}
