// An alert's `context`: its settings, and the request that a firing makes. The lines are found outside the engine.
import { Duration, detach, type Fault, List, type Static, Strict, Type } from '@logbuddy/base';
import { type ContextRequest, MOST_CONTEXT_LINES, ORIGIN, parseOrigin } from '@logbuddy/protocol';
import { type Sample, shownLine } from './sample.ts';

const WITHIN_MILLIS = 60_000;
const MOST_NEIGHBOURS = MOST_CONTEXT_LINES - 1;

const Lines = (description: string) => Type.Optional(Type.Integer({ minimum: 0, description }));

export const ContextSchema = Strict(
  {
    before: Lines('How many lines before the deciding one, in its own file or partition'),
    after: Lines('How many lines after it'),
    sameField: Type.Optional(Type.String({ minLength: 1, description: 'The lines that have its value in this field' })),
    sources: Type.Optional(
      List(Type.String({ minLength: 1 }), { minItems: 1, description: "Where to look; by default the alert's source" }),
    ),
    withinMillis: Type.Optional(Duration({ least: 1, description: 'How far from its time to look; by default 1m' })),
  },
  { description: 'More lines that a firing brings with it' },
);
export type ContextSettings = Static<typeof ContextSchema>;

const wantsNeighbours = ({ before = 0, after = 0 }: ContextSettings) => before + after > 0;

/** The fields that a sample needs, for a request to be made of it. */
export function contextFields({ context }: { context?: ContextSettings }): string[] {
  if (!context) return [];
  return [...(wantsNeighbours(context) ? [ORIGIN] : []), ...(context.sameField ? [context.sameField] : [])];
}

export function contextFaults(alert: { type: string; includeLogs: boolean; context?: ContextSettings }): Fault[] {
  const { context } = alert;
  if (!context) return [];
  const { before = 0, after = 0, sameField } = context;
  const fault = (message: string, ...path: string[]) => ({ path: ['context', ...path], message });
  if (!alert.includeLogs) return [fault('shows lines, which "includeLogs: false" keeps out: remove one of the two')];
  if (['report', 'composite', 'formula'].includes(alert.type)) {
    return [fault(`an alert of type ${alert.type} has no deciding line`)];
  }
  if (contextFields(alert).length === 0) return [fault('needs "before", "after" or "sameField"')];
  const faults: Fault[] = (['sources', 'withinMillis'] as const)
    .filter((key) => key in context && sameField === undefined)
    .map((key) => fault('goes with "sameField"', key));
  if (before + after > MOST_NEIGHBOURS) {
    faults.push({ ...fault(`only the ${MOST_CONTEXT_LINES} nearest lines are shown`), warning: true });
  }
  return faults;
}

/** `samples` are those of a firing, with the deciding one last, which is from `source`. Undefined where there is nothing to ask for. */
export function requestOf(
  source: string,
  context: ContextSettings & { sources: string[] },
  samples: (Sample | undefined)[],
): ContextRequest | undefined {
  const sample = samples.findLast((one) => one?.line !== undefined && one.fields);
  if (!sample) return undefined;
  const { sameField: field, sources, withinMillis = WITHIN_MILLIS } = context;
  const origin = parseOrigin(sample.fields![ORIGIN]);
  const value = field && sample.fields![field];
  if (!origin && !value) return undefined;
  // Where both sides ask for more than there is room for, each gets half.
  const after = Math.min(context.after ?? 0, Math.max(MOST_NEIGHBOURS >> 1, MOST_NEIGHBOURS - (context.before ?? 0)));
  const before = Math.min(context.before ?? 0, MOST_NEIGHBOURS - after);
  return {
    source,
    time: sample.time - (sample.offset ?? 0),
    line: shownLine(sample.line!),
    around: origin && { origin, before, after },
    same: value ? { field: field!, value: detach(value), sources: [...new Set(sources)], withinMillis } : undefined,
  };
}
