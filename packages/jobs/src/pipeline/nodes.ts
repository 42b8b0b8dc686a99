import { resolve } from 'node:path';
import { isObject, messageOf, tildeProblem } from '@logbuddy/base';
import { compileRegex } from '@logbuddy/checks';
import { AS_WRITTEN } from '@logbuddy/parse';
import { alertSink } from './alert-sink.ts';
import { argsOf, type NodeContext, type NodeType, type Step, textOf } from './node.ts';

/** An event keeps the record's own keys and text, so these two fields are not normalised as they are for rules. */
const isRespelled = (key: string) => key === 'level' || key === 'timestamp';
const fieldFor = (key: string) => (isRespelled(key) ? AS_WRITTEN + key : key);

function regexpFilter({ node: { map }, slot, fault }: NodeContext): Step | undefined {
  if (!isObject(map)) return void fault('needs "map": keys, each with the regex that its value must match', 'map');
  const tests = Object.entries(map).flatMap(([key, value]) => {
    try {
      const pattern = textOf(value);
      if (pattern === undefined) throw new Error('must be a regex: put it in quotes');
      return { key, pattern, at: slot(fieldFor(key)), regex: compileRegex(pattern) };
    } catch (error) {
      fault(messageOf(error), 'map', key);
      return [];
    }
  });
  const all = tests.flatMap(({ key, pattern }) => (isRespelled(key) ? [] : { field: key, matches: pattern }));
  return {
    take: ({ values }) => tests.every(({ at, regex }) => values[at] !== undefined && regex.test(values[at])),
    needs: all.length > 0 ? { all } : undefined,
  };
}

function counterAction(context: NodeContext): Step | undefined {
  const { counters } = context.shared;
  const name = argsOf(context, "the counter's name");
  if (!name) return undefined;
  const counter = counters.get(name) ?? { count: 0 };
  counters.set(name, counter);
  return { take: () => ++counter.count > 0 };
}

/** A sink that adds one field of each event to a list. */
function collect(at: number, lines: string[]): Step {
  return { take: ({ values }) => lines.push(values[at] ?? '') > 0 };
}

function printKeySink(context: NodeContext): Step | undefined {
  const key = argsOf(context, 'the key to print');
  return key ? collect(context.slot(fieldFor(key)), context.shared.printed) : undefined;
}

function printCountersSink({ shared: { counters, printed } }: NodeContext): Step {
  // Counters that come later in the file do not exist yet.
  let names: string[] | undefined;
  return {
    take() {
      names ??= [...counters.keys()].sort();
      for (const name of names) printed.push(`${name}: ${counters.get(name)!.count}`);
      return true;
    },
  };
}

function fileSink(context: NodeContext): Step | undefined {
  const { dir, files } = context.shared;
  const name = argsOf(context, 'the file to append to');
  if (!name) return undefined;
  const problem = tildeProblem(name);
  if (problem) return void context.fault(problem, 'args');
  const path = resolve(dir, name);
  if (!files.has(path)) files.set(path, []);
  return collect(context.slot('plainText'), files.get(path)!);
}

/** Every type of node but the sources. */
export const NODE_TYPES: Record<string, NodeType> = {
  RegexpFilter: { keys: ['map'], isSink: false, build: regexpFilter },
  CounterAction: { keys: ['args'], isSink: false, build: counterAction },
  PrintKeySink: { keys: ['args'], isSink: true, build: printKeySink },
  PrintCountersSink: { keys: [], isSink: true, build: printCountersSink },
  FileSink: { keys: ['args'], isSink: true, build: fileSink },
  AlertSink: { keys: ['args', 'endpoint', 'alert'], isSink: true, build: alertSink },
};
