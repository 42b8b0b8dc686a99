// What the list of sources and a source's own page both say of it.
import type { SourceStatus, Throughput } from '@logbuddy/rules/answers';
import { bytes, estimate, figure, sum } from '../format.ts';
import type { Tone } from './basics.tsx';
import { Chart } from './chart.tsx';

export const SOURCE_TONES: Record<SourceStatus['state'], Tone> = {
  failing: 'error',
  waiting: 'warning',
  stopped: 'plain',
  running: 'good',
};

/** Over the last minute of whole steps, or the last whole step if that is longer. */
function rateOf(counts: number[], stepMillis: number): number {
  const steps = Math.ceil(60_000 / stepMillis);
  return sum(counts.slice(-1 - steps, -1)) / ((steps * stepMillis) / 1000);
}

/** A source that is not running reports a lag of 0, however much it has still to read. */
function unreadText({ state, lag, lagInBytes }: SourceStatus): string {
  if (lag === 0) return state === 'running' ? 'none' : '–';
  return lagInBytes ? bytes(lag) : figure(lag);
}

/** A source's figures, and its chart of records. */
export function Reading({ source, throughput }: { source: SourceStatus; throughput?: Throughput }) {
  const { name, read = 0 } = source;
  const counts = throughput?.sources.find((one) => one.name === name)?.counts;
  const figures = {
    Rate: counts ? `${estimate(rateOf(counts, throughput!.stepMillis))}/s` : '–',
    Unread: unreadText(source),
    Records: read < 1e6 ? figure(read) : estimate(read),
  };
  return (
    <>
      <dl class="figures">
        {Object.entries(figures).map(([title, value]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {counts ? (
        <Chart label={`Throughput of ${name}`} noun="record" axis={throughput!} series={[{ name: 'accent', counts }]} />
      ) : (
        <div class="chart" />
      )}
    </>
  );
}
