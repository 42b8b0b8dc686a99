import type { Fault } from '@logbuddy/base';
import type { Check, Entry } from '@logbuddy/checks';
import type { Environment, SourceConfig, Tree } from '@logbuddy/config';
import type { Epoch } from '@logbuddy/protocol';

/** What all the nodes of one pipeline share. */
export interface Shared {
  /** The folder of the YAML file. */
  dir: string;
  env: Environment;
  counters: Map<string, { count: number }>;
  /** Lines for standard output. */
  printed: string[];
  /** By path, the lines that wait to be written there. */
  files: Map<string, string[]>;
  /** Says something that is not a result. */
  tell(line: string): void;
}

/** A sink that works on an epoch's events together. */
export interface Batcher {
  flush(epoch: Epoch): Promise<void>;
  /** The input has ended. Gives what went wrong, if anything did. */
  finish(): Promise<string | undefined>;
  /** It waits on the clock. */
  ticks: boolean;
}

/** What a node is made with. */
export interface Building {
  shared: Shared;
  /** The node as the file has it. Its keys are known ones. */
  node: Tree;
  name: string;
  source: SourceConfig;
  /** Asks the reader for a field, and gives its place among an event's values. */
  slot(field: string): number;
  batchers: Batcher[];
  /** Its path starts below the node. */
  fault(message: string, ...path: Fault['path']): void;
}

export interface Step {
  /** Handles an event. With true, the event goes on to the children. */
  take(event: Entry): boolean;
  /** No event fails this and passes the node. */
  needs?: Check;
}

export interface NodeType {
  keys: string[];
  isSink: boolean;
  /** Undefined after a fault. */
  build(building: Building): Step | undefined;
}

/** YAML reads `500` and `true` as values of their own. */
export function textOf(value: unknown): string | undefined {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

/** The text of `args`, which is `what`. */
export function argsOf({ node, fault }: Pick<Building, 'node' | 'fault'>, what: string): string | undefined {
  const text = textOf(node.args);
  if (!text) fault(`needs "args": ${what}`, 'args');
  return text || undefined;
}
