import type { Backtest, RulesAnswer } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { counted, figure, flowText, shortTime } from '../../format.ts';
import { useLive } from '../../live.ts';
import { CopyButton } from '../../parts/actions.tsx';
import { Card, Empty, Failure, Loaded, LogLines, Notice, Segments } from '../../parts/basics.tsx';
import { NotificationList } from '../../parts/notifications.tsx';
import { shared } from '../../shared.ts';
import { Editor, submitting, useTrial } from './trial.tsx';

const LOGS = { recent: 'Recent lines', pasted: 'Pasted lines' };
const EXAMPLE = { name: 'rule', check: { level: 'ERROR' }, logTargetCount: 3 };

/** What was typed outlasts the page: a draft for each starting point, and the lines. */
const drafts = shared<Record<string, string>>({});
const pastedLines = shared('');

/** The rule gets a name of its own, since conf.d cannot define one again. */
function startOf(
  source: string,
  { name, check, logTargetCount }: { name: string; check: object; logTargetCount: number },
): string {
  const own = flowText(`my-${name}`);
  return `rules:
  ${own}:
    check: ${flowText(check)}
    logTargetCount: ${logTargetCount}
alerts:
  my-alert:
    source: ${flowText(source)}
    requiredRules: [${own}]
    timeWindowMillis: 1m
    groupBy: []
    alertEndpoints: []
`;
}

function Result({ result }: { result: Backtest }) {
  const { read, parseFailures, from, to, rules, total, notifications, warnings } = result;
  if (read === 0)
    return (
      <div class="card">
        <Empty title="There are no lines to try it on">The source has had none lately. Paste some instead.</Empty>
      </div>
    );
  return (
    <>
      <p class="lead" role="status">
        <strong>{counted(total, 'notification')}</strong> from {counted(read, 'record')}
        {from && (
          <span class="muted">
            , {shortTime(from, true)} to {shortTime(to!, true)}
          </span>
        )}
      </p>
      {parseFailures > 0 && <Notice tone="warning" title={`${counted(parseFailures, 'record')} did not parse.`} />}
      {warnings.length > 0 && <Notice tone="warning" title="Before you save it:" lines={warnings} />}
      {total > 0 && (
        <Card
          title="Would have been sent"
          aside={total > notifications.length && <span class="muted">the newest {notifications.length}</span>}
        >
          <div class="capped">
            <NotificationList items={notifications} />
          </div>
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
  /** The name of the rule to start from. */
  rule?: string;
  picker: ComponentChildren;
}

export function Draft({ source, rule, picker }: DraftProps) {
  const config = useLive<RulesAnswer>('api/v1/rules', { paused: true });
  const { data, error, isBusy, run } = useTrial<Backtest>('api/v1/backtest');
  const [log, setLog] = useState<keyof typeof LOGS>('recent');
  const [typed, lines] = [drafts.use(), pastedLines.use()];
  const key = `from ${rule}`;
  return (
    <Loaded live={config}>
      {({ rules }) => {
        const draft = typed[key] ?? startOf(source, rules.find(({ name }) => name === rule) ?? EXAMPLE);
        return (
          <div class="columns even">
            <form
              class="card form"
              onSubmit={submitting(() => run({ source, draft, lines: log === 'pasted' ? lines : undefined }))}
            >
              <Editor
                label="Draft"
                rows={14}
                value={draft}
                onChange={(text) => drafts.set({ ...typed, [key]: text })}
              />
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
                <button type="submit" class="primary" aria-disabled={isBusy}>
                  Try it
                </button>
                <CopyButton text={draft}>Copy config</CopyButton>
              </div>
              <p class="muted">
                To keep it, save it as a file such as <code>conf.d/my-alert.yaml</code> and reload the config.
              </p>
            </form>
            <div class="stack" aria-busy={isBusy}>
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
      }}
    </Loaded>
  );
}
