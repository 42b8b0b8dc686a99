import type { ExplainAnswer, Verdict } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { shortTime, visibleText } from '../../format.ts';
import { Badge, Card, Empty, Failure, Notice, Pairs } from '../../parts/basics.tsx';
import { shared } from '../../shared.ts';
import { Editor, submitting, useTrial } from './trial.tsx';

/** It outlasts the page, and stays out of the address, where a line would reach the browser's history. */
export const pastedLine = shared('');

const LONGEST_VALUE = 500;

type Entry = ExplainAnswer['entries'][number];

function Verdicts({ verdicts }: { verdicts: Verdict[] }) {
  return (
    <ul class="verdicts">
      {verdicts.map(({ holds, asked, found, parts }, i) => (
        <li key={i}>
          <b class={holds ? 'good' : 'error'}>{holds ? 'yes' : 'no'}</b>
          <div>
            <code>{visibleText(asked)}</code> {found && <span class="muted">· {visibleText(found)}</span>}
            {parts && <Verdicts verdicts={parts} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Standings({ alerts }: Pick<Entry, 'alerts'>) {
  return (
    <Card title="How far from firing" aside={<span class="muted">now, without this line</span>}>
      {alerts.length === 0 && <Empty title="This source has no alerts" />}
      <ul class="rows">
        {alerts.map(({ alertName, group, text, firing, progress, cooldownUntil }) => (
          <li key={alertName}>
            <div class="body">
              <div class="line">
                <strong>{alertName}</strong>
                <Pairs pairs={group} />
                {firing && <Badge tone="error">firing</Badge>}
                {cooldownUntil && <Badge tone="warning">in cooldown until {shortTime(cooldownUntil, true)}</Badge>}
              </div>
              <p class="muted">{visibleText(text)}</p>
            </div>
            {progress !== undefined && <progress aria-label={`How near ${alertName} is to firing`} value={progress} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Explained({ entry: { fields, rules, alerts } }: { entry: Entry }) {
  const values = new Map(fields);
  const rank = (rule: Entry['rules'][number]) => 2 * Number(rule.alerts.length > 0) + Number(rule.matches);
  return (
    <>
      {values.has('parseError') && (
        <Notice
          tone="warning"
          title="This line does not parse in the source’s format."
          lines={[values.get('parseError')!]}
        />
      )}
      <div class="columns">
        <div class="stack">
          <Card title="Rules">
            {rules.length === 0 && <Empty title="No rules yet" />}
            <ul class="rows">
              {rules
                .toSorted((a, b) => rank(b) - rank(a))
                .map(({ name, matches, alerts: users, verdicts }) => (
                  <li key={name}>
                    <div class="body">
                      <div class="line">
                        <strong>{name}</strong>
                        <Badge tone={matches ? 'good' : 'plain'}>{matches ? 'matches' : 'does not match'}</Badge>
                        <span class="muted">
                          {users.length > 0 ? `for ${users.join(', ')}` : 'no alert of this source uses it'}
                        </span>
                      </div>
                      <Verdicts verdicts={verdicts} />
                    </div>
                  </li>
                ))}
            </ul>
          </Card>
          <Standings alerts={alerts} />
        </div>
        <Card title="Fields">
          <dl class="facts mono">
            {fields.map(([name, value]) => (
              <div key={name}>
                <dt>{visibleText(name)}</dt>
                <dd>{visibleText(value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value)}</dd>
              </div>
            ))}
          </dl>
          {!values.has('timestamp') && (
            <footer class="muted">It has no readable time, so it takes that of the entry before it.</footer>
          )}
        </Card>
      </div>
    </>
  );
}

export function Explain({ source, picker }: { source: string; picker: ComponentChildren }) {
  const line = pastedLine.use();
  const { data, error, isBusy, run } = useTrial<ExplainAnswer>('api/v1/explain');
  const explain = () => run({ source, line });
  useEffect(() => void (line && explain()), [source]);
  return (
    <>
      <form class="card form" onSubmit={submitting(explain)}>
        <Editor
          label="Log line"
          rows={3}
          placeholder="Paste a line as it stands in the log"
          value={line}
          onChange={pastedLine.set}
        />
        <div class="filters">
          {picker}
          <button type="submit" class="primary" aria-disabled={isBusy}>
            Explain
          </button>
        </div>
      </form>
      {error && <Failure error={error} />}
      {data?.entries.map((entry, i) => (
        <Explained key={i} entry={entry} />
      ))}
    </>
  );
}
