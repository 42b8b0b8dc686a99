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
  /** The sources are followed, and not only read to their ends. */
  follow?: boolean;
  /** Prints a diagnostic on standard error. */
  tell(line: string): void;
}

/** A sink that works on an epoch's events together. */
export interface Batcher {
  flush(epoch: Epoch): Promise<void>;
  /** The input has ended. Gives what went wrong, if anything did. */
  finish(): Promise<string | undefined>;
  /** The sink needs epochs even when no events come, because it has deadlines. */
  ticks: boolean;
}

/** What a node type's `build` is given. */
export interface NodeContext {
  shared: Shared;
  /** The node as the file has it. Its keys are known ones. */
  node: Tree;
  name: string;
  source: SourceConfig;
  /** Asks the reader for a field, and gives its place among an event's values. */
  slot(field: string): number;
  batchers: Batcher[];
  /** Reports a fault of the node. The path is relative to the node. */
  fault(message: string, ...path: Fault['path']): void;
}

export interface Step {
  /** Handles an event. With true, the event goes on to the children. */
  take(event: Entry): boolean;
  /** A check that every event which passes the node satisfies. The reader uses it to skip lines unparsed. */
  needs?: Check;
}

export interface NodeType {
  keys: string[];
  isSink: boolean;
  /** Returns undefined if it has reported a fault. */
  build(context: NodeContext): Step | undefined;
}

/** YAML reads `500` and `true` as values of their own. */
export function textOf(value: unknown): string | undefined {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

/** The text of the node's `args`. `what` describes it, for the fault where it is missing. */
export function argsOf({ node, fault }: Pick<NodeContext, 'node' | 'fault'>, what: string): string | undefined {
  const text = textOf(node.args);
  if (!text) fault(`needs "args": ${what}`, 'args');
  return text || undefined;
}
