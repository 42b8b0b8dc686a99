// What a source's status shows that a person should look at, in sentences.
import { formatDuration } from '@logbuddy/base/duration';
import type { SourceStatus } from '@logbuddy/rules/answers';
import { counted, shortTime } from '../../format.ts';

export interface Findings {
  title: string;
  lines: string[];
}

const HANDLING = {
  wait: 'Alerts on time wait for it.',
  offset: 'Its lines are judged as if its clock were right: check its time zone.',
  late: 'Its lines are judged late.',
};

function lagsOf({ lags }: SourceStatus): string[] {
  return lags.map(({ part, millis, handling, at }) => {
    const size = formatDuration(Math.max(1000, Math.round(Math.abs(millis) / 1000) * 1000));
    return `${part} was ${size} ${millis < 0 ? 'ahead' : 'behind'} at ${shortTime(at!)}. ${HANDLING[handling]}`;
  });
}

function missesOf({ fields }: SourceStatus): string[] {
  if (!fields) return [];
  const { unseen, moreUnseen, unreadable } = fields;
  return [
    ...unseen.map(
      ({ field, nearest }) =>
        `A rule tests "${field}", which no entry that was looked at has.${nearest ? ` The nearest is "${nearest}".` : ''}`,
    ),
    ...(moreUnseen > 0 ? [`The same goes for ${counted(moreUnseen, 'more field')}.`] : []),
    ...unreadable.map(
      ({ field, value, expected }) => `A rule compares "${field}" as ${expected}, but it was "${value}".`,
    ),
  ];
}

function leftOutOf({ imported }: SourceStatus): string[] {
  if (!imported) return [];
  const more = imported.leftOutCount - imported.leftOut.length;
  return [
    ...imported.leftOut.map(({ file, line, rule, reason }) => `${file}:${line}: ${rule ? `${rule}: ` : ''}${reason}`),
    ...(more > 0 ? [`"logbuddy check" names ${counted(more, 'more rule')}.`] : []),
  ];
}

function countsOf(source: SourceStatus): string[] {
  const { parseFailures, undated, misfits, late, unjudged, ignored, droppedGroups, droppedWaits, lost, examples } =
    source;
  const example = (text?: string) => (text ? `, such as: ${text}` : '.');
  return [
    lost && `Records were lost before they were read: ${lost.reason}`,
    parseFailures && `${counted(parseFailures, 'record')} did not parse${example(examples?.parseFailures)}`,
    undated && `${counted(undated, 'record')} had no readable time${example(examples?.undated)}`,
    misfits && `${counted(misfits, 'record')} had a field of the wrong type${example(examples?.misfits)}`,
    late && `${counted(late, 'record')} came late.`,
    unjudged && `${counted(unjudged, 'late record')} could not be judged with the others of that time.`,
    ignored && `${counted(ignored, 'record')} came during a sleep, and went unjudged.`,
    droppedGroups && `maxGroups was reached, at the cost of ${counted(droppedGroups, 'group')}.`,
    droppedWaits && `Gaps in the log ended ${counted(droppedWaits, 'wait')} of follow_up alerts.`,
  ].flatMap((text) => text || []);
}

export function findingsOf(source: SourceStatus): Findings[] {
  return [
    { title: 'Parts that lag or lead', lines: lagsOf(source) },
    { title: 'Fields that rules miss', lines: missesOf(source) },
    { title: 'Rules that are left out', lines: leftOutOf(source) },
    { title: 'Trouble since the first start', lines: countsOf(source) },
  ].filter(({ lines }) => lines.length > 0);
}
