// What the schema cannot say about a pipeline that fits it.
import { type Fault, under } from '@logbuddy/base';
import { checkFaults } from '@logbuddy/checks';
import { groupFaults, needsName } from '../fields/extract.ts';
import { patternFault } from './pattern.ts';
import { ACTIONS, type Pipeline, type Stage } from './schema.ts';

export function pipelineFaults({ when, stages }: Pipeline): Fault[] {
  return [
    ...under(['when'], when ? checkFaults(when) : []),
    ...stages.flatMap((stage, i) => under(['stages', i], stageFaults(stage))),
  ];
}

function stageFaults(stage: Stage): Fault[] {
  if (ACTIONS.filter((action) => action in stage).length !== 1)
    return [{ path: [], message: `takes exactly one of ${ACTIONS.join(', ')}` }];
  const message = stage.pattern === undefined ? undefined : patternFault(stage.pattern);
  const errorsOf = (key: 'where' | 'if') => (stage[key] ? under([key], checkFaults(stage[key])) : []);
  return [
    ...(message ? [{ path: ['pattern'], message }] : []),
    ...(stage.regexp === undefined ? [] : groupFaults(stage.regexp, ['regexp'], {}, needsName)),
    // The warnings are about the built-in `level`, and here that is a label like any other.
    ...[...errorsOf('where'), ...errorsOf('if')].filter(({ warning }) => !warning),
  ];
}
