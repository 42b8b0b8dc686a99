import type { SourceStatus } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { ApiError, api, queryOf } from '../api.ts';
import { Action, Ask, type Outcome } from './actions.tsx';
import { Dialog, Notice } from './basics.tsx';

async function wake(): Promise<Outcome> {
  await api('api/control-panel/wake', { method: 'POST' });
  return { text: 'LogBuddy is awake.' };
}

export function WakeButton() {
  return (
    <Action needs="admin" run={wake}>
      Wake now
    </Action>
  );
}

/** It needs no toast, as the banner shows the sleep. */
const sleep = (time?: string) => () =>
  api(`api/control-panel/sleep${queryOf({ for: time })}`, { method: 'POST' }).then(() => undefined);

export function SleepButton() {
  return (
    <Ask
      needs="admin"
      question="Put LogBuddy to sleep?"
      consequence="Lines that it reads while it sleeps are skipped for good. Those that it reads later, such as a stopped source’s, are judged as usual. To quieten one alert and keep its history, use a silence."
      answers={{ '30 minutes': sleep('30m'), '2 hours': sleep('2h'), '8 hours': sleep('8h'), 'Until woken': sleep() }}
    >
      Sleep…
    </Ask>
  );
}

export function ReloadButton() {
  const [report, setReport] = useState<Parameters<typeof Notice>[0]>();
  async function reload(): Promise<Outcome | undefined> {
    try {
      const { warnings } = await api<{ warnings: string[] }>('control-plane/reload-config', { method: 'POST' });
      if (warnings.length === 0) return { text: 'The config was reloaded.' };
      setReport({ tone: 'warning', title: 'The config was reloaded, with warnings.', lines: warnings });
    } catch (error) {
      if (!(error instanceof ApiError) || error.faults.length === 0) throw error;
      setReport({ tone: 'error', title: 'The config has faults, so the old one runs on.', lines: error.faults });
    }
  }
  return (
    <>
      <Action needs="admin" run={reload}>
        Reload config
      </Action>
      {report && (
        <Dialog title="Reload" onClose={() => setReport(undefined)}>
          <Notice {...report} />
          <div class="actions">
            <button type="button" onClick={() => setReport(undefined)}>
              Close
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

async function turn(name: string, on: boolean): Promise<Outcome> {
  // A header's value is bytes, so the name goes as UTF-8.
  const headers = { 'query-id': String.fromCharCode(...new TextEncoder().encode(name)) };
  await api(`control-plane/${on ? 'start' : 'terminate'}-query`, { method: 'POST', headers });
  if (on) return { text: `${name} goes on from its position.` };
  return { text: `${name} is stopped, until it is started or the config is reloaded.`, undo: () => turn(name, true) };
}

export function SourceSwitch({ source: { name, state } }: { source: SourceStatus }) {
  const verb = state === 'stopped' ? 'Start' : 'Stop';
  return (
    <Action needs="admin" label={`${verb} ${name}`} run={() => turn(name, state === 'stopped')}>
      {verb}
    </Action>
  );
}
