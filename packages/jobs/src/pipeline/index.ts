// The `pipeline` job: builds a tree of filters, counters and sinks from a YAML file, and passes events down it.
import { basename, dirname, resolve } from 'node:path';
import { type Fault, isObject, printable, suggestion, UserError } from '@logbuddy/base';
import type { Check, Entry } from '@logbuddy/checks';
import { ConfigFile, loadTree, type SourceConfig, type Tree } from '@logbuddy/config';
import type { Epoch, Job } from '@logbuddy/protocol';
import { capabilitiesOf } from '@logbuddy/sources';
import { PARSED } from '../job.ts';
import { argsOf, type Batcher, type NodeContext, type Shared, textOf } from './node.ts';
import { NODE_TYPES } from './nodes.ts';

type Path = Fault['path'];

/** A source, and the nodes below it. */
export interface Branch {
  job: Job;
  /** Standard input, or none where the job's own location is read. */
  files: string[];
  /** Passes each event down the tree, depth first. */
  take(epoch: Epoch): void;
  batchers: Batcher[];
}

export interface Pipeline extends Pick<Shared, 'printed' | 'files'> {
  branches: Branch[];
}

const SOURCE_KEYS: Record<string, string[]> = {
  FileSource: ['args', 'logFormat', 'maxOutOfOrderMillis'],
  Source: ['pathInfo', 'logFormat', 'maxOutOfOrderMillis'],
};

/** Throws with every fault of the file, each with its line. */
export function loadPipeline(path: string, around: Pick<Shared, 'env' | 'tell' | 'follow'>): Pipeline {
  const dir = resolve(dirname(path));
  const file = new ConfigFile(dir, basename(path), 'nodes');
  if (!file.exists) throw new UserError(`cannot read ${path}: there is no such file`);
  const builder = new Builder({ ...around, dir, counters: new Map(), printed: [], files: new Map() });
  const branches = file.value ? builder.branches(file.value.nodes) : [];
  const problems = [
    ...file.problems,
    ...builder.faults.map(({ path, message }) => ({ line: file.lineOf(path), message })),
  ];
  if (problems.length > 0) {
    const lines = problems.sort((a, b) => a.line - b.line).map(({ line, message }) => `${path}:${line}: ${message}`);
    throw new UserError(`the pipeline cannot run:\n  ${lines.map(printable).join('\n  ')}`);
  }
  // A source that is a folder or a glob must not read what the sinks write there, or the files would grow without end.
  const written = [...builder.shared.files.keys()].map((file) => file.replace(/[^\w/. -]/g, '\\$&'));
  for (const { pathInfo } of branches.map(({ job }) => job)) {
    if (capabilitiesOf(pathInfo.platform).localFiles) (pathInfo.options.exclude as string[]).push(...written);
  }
  return { branches, printed: builder.shared.printed, files: builder.shared.files };
}

type Known = Pick<NodeContext, 'node' | 'name' | 'fault'> & { type: string; path: Path };
type Below = Pick<NodeContext, 'source' | 'slot' | 'batchers'>;

class Builder {
  readonly faults: Fault[] = [];
  readonly shared: Shared;

  constructor(shared: Shared) {
    this.shared = shared;
  }

  branches(nodes: unknown): Branch[] {
    if (!Array.isArray(nodes) || nodes.length === 0) {
      this.faults.push({ path: [], message: 'must be a list of sources, each starting with "- name:"' });
      return [];
    }
    return nodes.flatMap((node, i) => {
      const known = this.#identify(node, [i]);
      return (known && this.#branch(known)) ?? [];
    });
  }

  /** Checks a node's type, place and keys. */
  #identify(node: unknown, path: Path): Known | undefined {
    if (!isObject(node)) return void this.faults.push({ path, message: 'a node must be keys and values' });
    const type = textOf(node.type) ?? '';
    const name = textOf(node.name) || type || 'node';
    const fault = (message: string, ...below: Path) => {
      const key = below.length > 0 && !message.startsWith('needs') ? `${below.join('.')}: ` : '';
      this.faults.push({ path: [...path, ...below], message: `${name}: ${key}${message}` });
    };
    const isSource = Object.hasOwn(SOURCE_KEYS, type);
    const types = [...Object.keys(SOURCE_KEYS), ...Object.keys(NODE_TYPES)];
    if (!type) return void fault(`needs "type": one of ${types.join(', ')}`);
    if (!types.includes(type)) return void fault(`"${type}" is not a type of node${suggestion(type, types)}`, 'type');
    if (isSource && path.length > 1) return void fault('a source goes at the top, and not among children');
    if (!isSource && path.length === 1) return void fault(`a ${type} goes among the children of a source`);
    const keys = ['name', 'type', 'children', ...(isSource ? SOURCE_KEYS[type]! : NODE_TYPES[type]!.keys)];
    for (const key of Object.keys(node)) if (!keys.includes(key)) fault(`unknown key${suggestion(key, keys)}`, key);
    // `children:` with nothing after it is read as empty keys and values.
    if (isObject(node.children) && Object.keys(node.children).length === 0) node.children = [];
    if (!Array.isArray(node.children ?? [])) return void fault('must be a list of nodes', 'children');
    if (NODE_TYPES[type]?.isSink && (node.children as unknown[])?.length) fault('a sink passes nothing on', 'children');
    return { node, name, type, path, fault };
  }

  #branch(known: Known): Branch {
    const fields = ['parseError'];
    const slot = (field: string) => (fields.includes(field) ? fields.indexOf(field) : fields.push(field) - 1);
    const source = this.#source(known);
    const batchers: Batcher[] = [];
    const { take, needs } = this.#children(known, { source, slot, batchers });
    // The reader skips, unparsed, most lines that no filter below the source would pass.
    const checks = [needs ? { all: [PARSED, needs] } : PARSED];
    return {
      job: { ...source, plan: { fields, checks, ticks: batchers.some(({ ticks }) => ticks) } },
      files: known.node.args === '-' ? ['-'] : [],
      take: ({ entries }) => entries.forEach(take),
      batchers,
    };
  }

  #source({ node, name, type, fault }: Known): SourceConfig {
    const { pathInfo, logFormat = { logType: 'LOGFMT' }, maxOutOfOrderMillis = 2000 } = node;
    if (type === 'Source' && !pathInfo) fault('needs "pathInfo", as a source in ds.conf does');
    const path = type === 'FileSource' ? argsOf({ node, fault }, 'the file to read') : undefined;
    const where = type === 'Source' && pathInfo ? { pathInfo } : { path: path ?? '-' };
    const { dir, env } = this.shared;
    const load = (source: Tree) =>
      loadTree({ app: {}, ds: { dataSources: { [name]: source } }, rule: {} }, dir, { env, sends: true });
    const { sources, faults } = load({ ...where, logFormat, maxOutOfOrderMillis });
    for (const { path: at, message, warning } of faults) {
      const isArgs = type === 'FileSource' && String(at[3]).startsWith('path');
      if (!warning) fault(message, ...(isArgs ? ['args'] : at.slice(3)));
    }
    const source = sources.get(name)!;
    // The nodes below are still checked, and must not report the source's fault as their own.
    return faults.every(({ warning }) => warning) ? source : { ...source, maxOutOfOrderMillis: 0 };
  }

  /**
   * Combines the children into one step that runs them in order. Its `needs` holds for every event on which any child
   * acts.
   */
  #children({ node, path }: Known, below: Below): { take(event: Entry): void; needs?: Check } {
    const children = ((node.children ?? []) as unknown[]).flatMap((child, i) => {
      const known = this.#identify(child, [...path, 'children', i]);
      if (!known) return [];
      const step = NODE_TYPES[known.type]!.build({ ...known, ...below, shared: this.shared });
      const next = this.#children(known, below).take;
      return step ? { step, next } : [];
    });
    const any = children.flatMap(({ step }) => step.needs ?? []);
    return {
      take(event) {
        for (const { step, next } of children) if (step.take(event)) next(event);
      },
      needs: any.length > 0 && any.length === children.length ? { any } : undefined,
    };
  }
}
