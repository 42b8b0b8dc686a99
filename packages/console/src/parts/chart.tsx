import { formatDuration } from '@logbuddy/base/duration';
import type { Axis } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { counted, figure, shortTime, sum } from '../format.ts';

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
        {totals.map((_, step) => (
          <div key={step} class={step === pointed || startOf(step) === picked ? 'bar pointed' : 'bar'}>
            {series.map(
              ({ name, counts }) =>
                counts[step]! > 0 && (
                  <div key={name} class={name} style={{ height: `${(counts[step]! / peak) * 100}%` }} />
                ),
            )}
          </div>
        ))}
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
