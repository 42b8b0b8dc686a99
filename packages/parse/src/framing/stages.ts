// Which stages a format needs between its lines and its records, and in what order.
import type { Json } from '@logbuddy/base';
import type { Regex } from '@logbuddy/checks';
import { RowStage } from '../formats/table-rows.ts';
import { type LogFormat, logTypesOf } from '../log-format.ts';
import type { Block, Stage } from './block.ts';
import { EnvelopeStage } from './envelope.ts';
import { JsonStage } from './json-objects.ts';
import { MultilineStage } from './multiline.ts';
import { TraceStage } from './traces.ts';

/** A stage's state is saved under its name. */
export type NamedStage = [name: string, stage: Stage];

export function stagesOf(
  format: LogFormat,
  entryStart: Regex | undefined,
  saved: Record<string, Json | undefined>,
): NamedStage[] {
  const { envelope, split, joinTraces = false, maxRecordBytes: limit, flushMillis = 1000 } = format;
  const isTable = format.logType === 'TABLE';
  const isSyslog = logTypesOf(format).includes('SYSLOG');
  const stages: NamedStage[] = [];
  const add = (name: string, create: (state: Json | undefined) => Stage) => stages.push([name, create(saved[name])]);
  // A blank line may lie within a trace, an entry of several lines or a quoted cell.
  const keepBlank = joinTraces || entryStart !== undefined || isTable;
  const addTraces = (keepBlank: boolean) =>
    add('traces', (state) => new TraceStage({ limit, flushMillis, keepBlank, isSyslog }, state));

  if (envelope) {
    add(
      typeof envelope === 'string' ? envelope : 'shipper',
      (state) => new EnvelopeStage(envelope, limit, keepBlank, state),
    );
  }
  // `logEntryStartRegex` says itself where an object of several lines starts.
  if (logTypesOf(format).includes('JSON') && (!entryStart || split !== undefined)) {
    add('objects', (state) => new JsonStage({ limit, split, keepBlank }, state));
  }
  // A crash matches no `logEntryStartRegex`, so it is found first. A quoted cell may hold a trace, so rows come first.
  if (joinTraces && !isTable) addTraces(entryStart !== undefined);
  if (entryStart) add('multiline', (state) => new MultilineStage(entryStart, limit, flushMillis, state));
  if (isTable) add('TABLE', (state) => new RowStage(format, state));
  if (joinTraces && isTable) addTraces(false);
  return stages;
}

/** The stages that a source's messages go through. A message is one record already, unless `split` says otherwise. */
export function forMessages(stages: NamedStage[], { split }: LogFormat): NamedStage[] {
  return stages.filter(([name]) => name !== 'objects' || split !== undefined);
}

/** Whether each message gives one record, or none if it is blank: the format neither joins nor splits them. */
export function keepsMessagesWhole(format: LogFormat, entryStart: Regex | undefined): boolean {
  return forMessages(stagesOf(format, entryStart, {}), format).length === 0;
}

/** Runs blocks through a stage. A trace that has become an entry ends what the stage holds, and stays as it is. */
export function through(stage: Stage, blocks: Block[]): Block[] {
  // Nearly always there is one block, and `flatMap` would cost more than most stages do.
  if (blocks.length === 1 && !blocks[0]!.level) return stage.push(blocks[0]!);
  return blocks.flatMap((block) => (block.level ? [...stage.flush(), block] : stage.push(block)));
}
