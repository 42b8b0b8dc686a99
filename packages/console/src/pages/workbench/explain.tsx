import type { ExplainAnswer, Verdict } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted, shortTime, visibleText } from '../../format.ts';
import { Badge, Card, Empty, FactList, Failure, Notice, Pairs } from '../../parts/basics.tsx';
import { Field, Select, submitting } from '../../parts/forms.tsx';
import { HoldText } from '../../parts/incidents.tsx';
import { pastedLine } from '../../typed.ts';
import { Editor, useTrial } from './trial.tsx';

const LONGEST_VALUE = 500;
/** Of the rules that do not match, only this many start unfolded. */
const MOST_UNFOLDED = 3;

type Entry = ExplainAnswer['entries'][number];

function Verdicts({ verdicts }: { verdicts: Verdict[] }) {
  return (
    <ul class="verdicts">
      {verdicts.map(({ holds, unknown, asked, found, parts }, i) => (
        <li key={i}>
          <b class={unknown ? 'warning' : holds ? 'good' : 'error'}>{unknown ? '?' : holds ? 'yes' : 'no'}</b>
          <div>
            <code>{visibleText(asked)}</code> {found && <span class="muted">· {visibleText(found)}</span>}
            {parts && <Verdicts verdicts={parts} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Destination({ alert: { silent, heldBy, endpoints } }: { alert: Entry['alerts'][number] }) {
  if (silent) return <p class="muted">It is silent: a firing would only feed other alerts.</p>;
  if (heldBy)
    return (
      <p class="trouble warning">
        <HoldText hold={heldBy} />: a firing would not be sent now.
      </p>
    );
  if (endpoints.length === 0)
    return <p class="trouble warning">No endpoint takes it: a firing would be sent to nobody.</p>;
  return <p class="muted">A firing would go to {endpoints.join(', ')}.</p>;
}

function Standings({ alerts }: Pick<Entry, 'alerts'>) {
  return (
    <Card title="Alerts" aside={<span class="muted">as they stand now, without this line</span>}>
      {alerts.length === 0 && <Empty title="No alert of this source uses the rules above" />}
      <ul class="rows">
        {alerts.map((alert, i) => {
          const { alertName, group, text, firing, progress, cooldownUntil } = alert;
          return (
            <li key={i}>
              <div class="body">
                <div class="line">
                  <strong>{alertName}</strong>
                  <Pairs pairs={group} />
                  {firing && <Badge tone="error">firing</Badge>}
                  {cooldownUntil && <Badge tone="warning">in cooldown until {shortTime(cooldownUntil, true)}</Badge>}
                </div>
                <p class="muted">{visibleText(text)}</p>
                <Destination alert={alert} />
              </div>
              {progress !== undefined && (
                <progress aria-label={`How near ${alertName} is to firing`} value={progress} />
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

function RuleList({ rules, unfolded }: { rules: Entry['rules']; unfolded: number }) {
  return (
    <ul class="rows">
      {rules.map(({ name, matches, unknown, alerts, verdicts }, i) => (
        <li key={name}>
          <details class="body" open={i < unfolded}>
            <summary>
              <strong>{visibleText(name)}</strong>{' '}
              <Badge tone={unknown ? 'warning' : matches ? 'good' : 'plain'}>
                {unknown ? 'cannot tell' : matches ? 'matches' : 'does not match'}
              </Badge>{' '}
              <span class="muted">
                {alerts.length > 0 ? `for ${alerts.join(', ')}` : 'no alert of this source uses it'}
              </span>
            </summary>
            <Verdicts verdicts={verdicts} />
          </details>
        </li>
      ))}
    </ul>
  );
}

function Explained({ entry: { fields, rules, unlisted, alerts, masked } }: { entry: Entry }) {
  const values = new Map(fields);
  const isHit = ({ matches, unknown }: Entry['rules'][number]) => matches || unknown;
  const hits = rules.filter(isHit);
  const misses = rules.filter((rule) => !isHit(rule));
  const users = new Set(hits.flatMap((rule) => rule.alerts));
  const cut = (value: string) => (value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value);
  return (
    <>
      {masked && (
        <Notice tone="warning" title="This line has masked secrets (***). The rules saw it before it was masked." />
      )}
      {values.has('parseError') && (
        <Notice
          tone="warning"
          title="This line does not parse in the source’s format."
          lines={[values.get('parseError')!]}
        />
      )}
      <div class="columns">
        <div class="stack">
          {hits.length > 0 && (
            <>
              <Card title={hits.some(({ unknown }) => unknown) ? 'Rules that may match' : 'Rules that match'}>
                <RuleList rules={hits} unfolded={MOST_UNFOLDED} />
              </Card>
              <Standings alerts={alerts.filter(({ alertName }) => users.has(alertName))} />
            </>
          )}
          <Card title={hits.length > 0 ? 'Rules that do not match' : 'No rule matches'}>
            <RuleList rules={misses} unfolded={MOST_UNFOLDED} />
            {unlisted > 0 && (
              <footer class="muted">And {counted(unlisted, 'more rule')}. To see one, give its name above.</footer>
            )}
          </Card>
          {hits.length === 0 && alerts.length > 0 && <Standings alerts={alerts} />}
        </div>
        <Card title="Fields">
          <FactList mono facts={fields.map(([name, value]) => [visibleText(name), visibleText(cut(value))])} />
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
  const [rule, setRule] = useState('');
  const { data, error, isBusy, run } = useTrial<ExplainAnswer>('api/v1/explain');
  const explain = (file = data?.file) => run({ source, line, file, rule: rule.trim() || undefined });
  useEffect(() => void (line && explain()), []);
  return (
    <>
      <form class="card form" onSubmit={submitting(() => explain())}>
        <Editor
          label="Log line"
          rows={3}
          placeholder="Paste a line as it stands in the log"
          value={line}
          onChange={pastedLine.set}
        />
        <div class="filters">
          {picker}
          {data && data.files.length > 1 && (
            <Select label="As a line of" value={data.file} values={data.files} onChange={explain} />
          )}
          <Field label="Rule to show first" placeholder="Part of its name" value={rule} onInput={setRule} />
          <button type="submit" class="primary" aria-busy={isBusy}>
            Explain
          </button>
        </div>
      </form>
      {error && <Failure error={error} />}
      <div class="stack" aria-busy={isBusy}>
        {data?.obstacles.map((text) => (
          <Notice key={text} tone="warning" title={visibleText(text)} />
        ))}
        {data?.entries.map((entry, i) => (
          <Explained key={i} entry={entry} />
        ))}
      </div>
    </>
  );
}
