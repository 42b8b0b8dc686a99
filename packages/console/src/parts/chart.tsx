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

/**
 * Counts over time. The pointer or the arrow keys read a step out. With `onPick`, a click or Enter picks that step, and
 * a drag or Shift with the arrows picks several.
 */
export function Chart({ label, noun, axis, series, tall, onPick }: ChartProps) {
  const [pointed, setPointed] = useState<number>();
  /** The step at which a selection began. */
  const [anchor, setAnchor] = useState<number>();
  const totals = series[0]!.counts.map((_, i) => sum(series.map(({ counts }) => counts[i]!)));
  const [peak, last] = [Math.max(...totals), totals.length - 1];
  const startOf = (step: number) => new Date(Date.parse(axis.from) + step * axis.stepMillis).toISOString();
  const within = (step: number) => Math.max(0, Math.min(last, step));
  const selection = (step: number) => [Math.min(step, anchor ?? step), Math.max(step, anchor ?? step) + 1] as const;
  const [first, end] = selection(within(pointed ?? last));
  const timeOf = (step: number) => shortTime(startOf(step), axis.stepMillis < 60_000);
  const readout = `${timeOf(first)} to ${timeOf(end)} · ${counted(sum(totals.slice(first, end)), noun)}`;
  const isUnderWay = Date.parse(startOf(last)) <= Date.now() && Date.now() < Date.parse(startOf(last + 1));

  function clear(): void {
    setPointed(undefined);
    setAnchor(undefined);
  }

  function pick(step: number): void {
    const [from, to] = selection(step);
    clear();
    onPick?.(startOf(from), startOf(to));
  }

  function stepAt({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    return within(Math.floor(((clientX - left) / width) * totals.length));
  }

  function beginDrag(press: PointerEvent): void {
    if (!onPick || press.button !== 0) return;
    (press.currentTarget as HTMLElement).setPointerCapture(press.pointerId);
    setAnchor(stepAt(press));
    setPointed(stepAt(press));
  }

  function onKeyDown(key: KeyboardEvent): void {
    const step = within(pointed ?? last);
    const next = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last }[key.key];
    if (key.key === 'Enter') pick(step);
    if (next === undefined) return;
    key.preventDefault();
    setAnchor(key.shiftKey && onPick ? (anchor ?? step) : undefined);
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
        aria-valuetext={readout}
        onPointerDown={beginDrag}
        onPointerMove={(move) => setPointed(stepAt(move))}
        onPointerUp={(release) => anchor !== undefined && pick(stepAt(release))}
        onPointerCancel={clear}
        onPointerLeave={clear}
        onBlur={clear}
        onKeyDown={onKeyDown}
      >
        <svg viewBox={`0 0 ${totals.length} 100`} preserveAspectRatio="none" aria-hidden="true">
          {pointed !== undefined && <rect x={first} width={end - first} height={100} />}
          {barsOf(series, peak).map((path, i) => (
            <path key={i} class={series[i]!.name} d={path} />
          ))}
        </svg>
      </div>
      <div class="axis" aria-hidden="true">
        {pointed !== undefined ? (
          <b>{readout}</b>
        ) : (
          <>
            <span>{shortTime(axis.from)}</span>
            <span>{peak > 0 ? `peak ${figure(peak)} per ${formatDuration(axis.stepMillis)}` : 'none'}</span>
            <span>{isUnderWay ? 'now' : shortTime(startOf(last + 1))}</span>
          </>
        )}
      </div>
    </div>
  );
}
