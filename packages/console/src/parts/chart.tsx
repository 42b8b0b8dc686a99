import { formatDuration } from '@logbuddy/base/duration';
import type { Axis, Range } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { counted, figure, shortTime, sum } from '../format.ts';

/** How far back a chart of records or matches can reach. */
export const RANGES: Record<Range, string> = { '15m': '15m', '1h': '1h', '24h': '24h' };

export interface Series {
  /** Also the class that gives its colour. */
  name: string;
  counts: number[];
}

interface ChartProps {
  label: string;
  /** What is counted, in the singular. */
  noun: string;
  axis: Axis;
  /** Stacked, from the bottom. */
  series: Series[];
  tall?: boolean;
  /** The start of the step that is picked. */
  picked?: string;
  onPick?(from: string, to: string): void;
}

/** In percent of the height: a single failure beside a storm must still show. */
const LEAST_HEIGHT = 3;

/** One path for each series, as a page may have a hundred charts. A step is 1 wide, and the peak 100 high. */
function barsOf(series: Series[], peak: number): string[] {
  const heights = series.map(({ counts }) =>
    counts.map((count) => count && Math.max(LEAST_HEIGHT, (count / peak) * 100)),
  );
  const bases = heights[0]!.map(() => 100);
  const scale = 100 / Math.max(100, ...bases.map((_, step) => sum(heights.map((own) => own[step]!))));
  return heights.map((own) =>
    own
      .map((height, step) => {
        bases[step]! -= height * scale;
        return height > 0 ? `M${step + 0.07} ${bases[step]}h.86v${height * scale}h-.86z` : '';
      })
      .join(''),
  );
}

/** Counts over time. The pointer or the arrow keys read a step out, and a click or Enter picks it. */
export function Chart({ label, noun, axis, series, tall, picked, onPick }: ChartProps) {
  const [pointed, setPointed] = useState<number>();
  const totals = series[0]!.counts.map((_, i) => sum(series.map(({ counts }) => counts[i]!)));
  const [peak, last] = [Math.max(...totals), totals.length - 1];
  const startOf = (step: number) => new Date(Date.parse(axis.from) + step * axis.stepMillis).toISOString();
  const within = (step: number) => Math.max(0, Math.min(last, step));
  const describe = (step: number) =>
    `${shortTime(startOf(step), axis.stepMillis < 60_000)} · ${counted(totals[step]!, noun)}`;
  const pick = (step: number) => onPick?.(startOf(step), startOf(step + 1));

  function stepAt({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    return within(Math.floor(((clientX - left) / width) * totals.length));
  }

  function press(key: KeyboardEvent): void {
    const step = pointed ?? last;
    const next = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last }[key.key];
    if (key.key === 'Enter') pick(step);
    if (next === undefined) return;
    key.preventDefault();
    setPointed(within(next));
  }

  return (
    <div class={tall ? 'chart tall' : 'chart'}>
      <div
        class={onPick ? 'bars pickable' : 'bars'}
        role="slider"
        tabIndex={0}
        aria-label={`${label}: ${counted(sum(totals), noun)}`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={pointed ?? last}
        aria-valuetext={describe(pointed ?? last)}
        onPointerMove={(move) => setPointed(stepAt(move))}
        onPointerLeave={() => setPointed(undefined)}
        onBlur={() => setPointed(undefined)}
        onClick={(click) => pick(stepAt(click))}
        onKeyDown={press}
      >
        <svg viewBox={`0 0 ${totals.length} 100`} preserveAspectRatio="none" aria-hidden="true">
          {[pointed, totals.findIndex((_, step) => picked && startOf(step) === picked)].map(
            (step, i) => step !== undefined && step >= 0 && <rect key={i} x={step} width={1} height={100} />,
          )}
          {barsOf(series, peak).map((path, i) => (
            <path key={i} class={series[i]!.name} d={path} />
          ))}
        </svg>
      </div>
      <div class="axis" aria-hidden="true">
        <span>{shortTime(axis.from)}</span>
        <span>
          {pointed !== undefined ? (
            <b>{describe(pointed)}</b>
          ) : peak > 0 ? (
            `peak ${figure(peak)} per ${formatDuration(axis.stepMillis)}`
          ) : (
            'none'
          )}
        </span>
        <span>now</span>
      </div>
    </div>
  );
}
