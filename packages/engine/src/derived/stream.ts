// An alert that needs more than one source's entries, or other alerts' changes, is judged as a derived source:
//
//   each source's engine → Exporter → a stream of batches → StreamMerge → an engine with that one alert
//
// Times in a stream are those of the engine that writes it, which go on evenly when the wall clock steps.
import type { Entry } from '@logbuddy/checks';
import type { Backlog, Step } from '@logbuddy/time';
import type { NamedRule } from '../types/common.ts';

/** What a source's engine writes to one stream. It is plain JSON. */
export interface Export {
  /** Names the derived source and the settings that its state depends on. A change to these starts a new stream. */
  stream: string;
  /** The derived source's alert. */
  user: { source: string; alertName: string };
  /** Each has a `marker`: a field that is present in the entries that it gives. */
  rules: { marker: string; rule: NamedRule }[];
  alerts: { marker: string; key: string }[];
  /** The other fields of the stream's entries. */
  fields: string[];
}

/** An alert's name where it is listed under `source`: `SOURCE/NAME` if it belongs to another. */
export function nameUnder(source: string, { source: home, alertName }: Export['user']): string {
  return home === source ? alertName : `${home}/${alertName}`;
}

/** The fields of an alert's change, beside those of its group: present for a firing, and the group's key. */
export const [FIRING, GROUP_KEY] = ['_firing', '_group'];

/** What one step of a source's engine wrote to one stream. */
export interface Batch extends Pick<Step, 'asleep' | 'gap' | 'backfill'> {
  stream: string;
  /** Grows with each batch of its source, in any stream. */
  seq: number;
  /** The fields of the entries' `values`. */
  fields: string[];
  /** An entry's `offset` takes its own time to the engine's. */
  entries: Entry[];
  /** No later batch is expected to have anything older. */
  watermark?: number;
  skew: number;
}

/** How far a source's streams have been written. It is plain JSON. */
export interface StreamHead {
  streams: string[];
  /** That of the last batch. */
  seq: number;
  /** With the batches up to `seq`, the streams are complete up to this time. */
  watermark?: number;
  skew: number;
  /** The wall clock at the source's last report. */
  wallTime?: number;
  /** Of the sources whose lines are behind the streams. They decide what is backfill. */
  backlogs: Backlog[];
}
