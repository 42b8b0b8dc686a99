import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Fault, isObject, reasonOf, suggestion } from '@logbuddy/base';
import { compileWildcard } from '@logbuddy/checks';
import { ConfigFile, type Path, type Tree } from './document.ts';
import { RULE_FORMATS } from './rule-formats.ts';

export interface Problem {
  file: string;
  line: number;
  /** The dotted key; empty where the whole file is meant. */
  key: string;
  message: string;
}

const SECTIONS = ['dataSources', 'lookups', 'rules', 'alerts'];

/** False also for a path that cannot be looked at. Reading it as a file then reports why. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A source's `{enabled: …}` under an alert's name turns its own copy of that conf.d alert on or off. */
function isSwitch(alert: unknown): alert is Tree {
  return isObject(alert) && Object.keys(alert).join() === 'enabled';
}

function namesRuleFiles({ dataSources }: Tree): boolean {
  const sources = isObject(dataSources) ? Object.values(dataSources) : [];
  return sources.some((source) => isObject(source) && Object.keys(RULE_FORMATS).some((key) => source[key]));
}

/**
 * The files of a config folder, put together as one tree: `app`, `ds` and `rule` hold the three main files, with the
 * sources, rules and alerts of conf.d added. It knows where each value came from.
 */
export class Assembly {
  readonly tree: { app: Tree; ds: Tree; rule: Tree } = { app: {}, ds: {}, rule: {} };
  readonly problems: Problem[] = [];
  /** Files that look like config, and are not read. They are warnings. */
  readonly strays: Problem[] = [];
  /** A file is missing or could not be parsed, so a name that seems undefined may well be in it. */
  incomplete = false;
  #dir: string;
  /** A path in the tree, as JSON, to the file and the path in it that gave its value. */
  #origins = new Map<string, [ConfigFile, Path]>();

  constructor(dir: string, parts: (keyof Assembly['tree'])[]) {
    this.#dir = dir;
    const extra = parts.includes('ds') ? this.#extraFiles() : [];
    for (const part of parts) {
      const file = this.#read(`${part}.conf`);
      this.tree[part] = file.value ?? {};
      this.#origins.set(JSON.stringify([part]), [file, []]);
      const lookalike = new RegExp(`^${part}s?\\.(?:conf|ya?ml|json)(?:\\.\\w+)?$`, 'i');
      const stray = file.exists ? undefined : this.#list('.').find((name) => lookalike.test(name));
      const isOptional = part === 'app' || extra.length > 0 || (part === 'rule' && namesRuleFiles(this.tree.ds));
      if (!file.exists && !isOptional) {
        this.#note(file, [], stray ? `is missing: rename ${stray} to ${file.name}` : 'is missing');
        this.incomplete = true;
      } else if (stray) this.#noteStray(stray, `is not read: rename it to ${file.name}`);
      // A reload may find the file empty while it is being written. Taking that for no sources would drop all state.
      if (part === 'ds' && extra.length === 0 && file.isBlank)
        this.#note(file, [], 'is empty: write "dataSources: {}" to read nothing');
    }
    for (const file of extra) {
      this.#addAll(file, 'dataSources', () => [['ds', 'dataSources']]);
      this.#addAll(file, 'lookups', () => [['ds', 'lookups']]);
      this.#addAll(file, 'rules', () => [['rule', 'rules']]);
      for (const key of Object.keys(file.value ?? {})) {
        if (!SECTIONS.includes(key)) this.#note(file, [key], `unknown key${suggestion(key, SECTIONS)}`);
      }
    }
    for (const file of extra) this.#addAll(file, 'alerts', (name, alert) => this.#homesOf(file, name, alert));
  }

  /** Notes a fault whose path is in the tree. */
  report({ path, message }: Fault): void {
    const [file, inFile] = this.#originOf(path);
    this.#note(file, inFile, message);
  }

  #originOf(path: Path): [ConfigFile, Path] {
    for (let depth = path.length; ; depth--) {
      const origin = this.#origins.get(JSON.stringify(path.slice(0, depth)));
      if (origin) return [origin[0], [...origin[1], ...path.slice(depth)]];
    }
  }

  #note(file: ConfigFile, path: Path, message: string): void {
    this.problems.push({ file: file.name, line: file.lineOf(path), key: path.join('.'), message });
  }

  #read(name: string): ConfigFile {
    const file = new ConfigFile(this.#dir, name);
    for (const problem of file.problems) this.problems.push({ ...problem, file: name, key: '' });
    if (file.exists && !file.value) this.incomplete = true;
    return file;
  }

  /** The files in a folder of conf.d and all below it. A folder that several links lead to is read once. */
  #extraFiles(folder = 'conf.d', seen = new Set<string>()): ConfigFile[] {
    // Kubernetes keeps a second copy of a mounted ConfigMap in folders whose names start with a dot.
    const names = this.#list(folder).filter((name) => !name.startsWith('.'));
    if (names.length === 0) return [];
    const real = realpathSync(join(this.#dir, folder));
    if (seen.has(real)) return [];
    seen.add(real);
    return names.flatMap((name) => {
      const path = `${folder}/${name}`;
      if (isFolder(join(this.#dir, path))) return this.#extraFiles(path, seen);
      if (/\.(?:conf|json)$/.test(name)) this.#noteStray(path, 'is not read: give it a name that ends in .yaml');
      return /\.ya?ml$/.test(name) ? [this.#read(path)] : [];
    });
  }

  #list(folder: string): string[] {
    try {
      return readdirSync(join(this.#dir, folder)).sort();
    } catch (error) {
      // If the config folder itself cannot be read, each of its main files reports that.
      if (folder === '.' || (error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      this.problems.push({ file: folder, line: 1, key: '', message: `cannot be read: ${reasonOf(error)}` });
      this.incomplete = true;
      return [];
    }
  }

  #noteStray(file: string, message: string): void {
    this.strays.push({ file, line: 1, key: '', message });
  }

  /** Moves each item of a conf.d section to the places in the tree that `homesOf` names. */
  #addAll(file: ConfigFile, section: string, homesOf: (name: string, item: unknown) => Path[]): void {
    const items = file.value?.[section] ?? {};
    if (!isObject(items)) {
      this.#note(file, [section], 'must be keys and values');
      return;
    }
    for (const [name, item] of Object.entries(items)) {
      for (const [i, home] of homesOf(name, item).entries())
        this.#add(file, [section, name], home, i === 0 ? item : structuredClone(item));
    }
  }

  #add(file: ConfigFile, [section, name]: [string, string], home: Path, item: unknown): void {
    const siblings = this.#treeAt(home);
    if (!siblings) return;
    if (!Object.hasOwn(siblings, name)) {
      siblings[name] = item;
      this.#origins.set(JSON.stringify([...home, name]), [file, [section, name]]);
    } else if (section === 'alerts' && isObject(item) && isSwitch(siblings[name])) {
      siblings[name] = { ...item, ...siblings[name] };
      this.#origins.set(JSON.stringify([...home, name, 'enabled']), this.#originOf([...home, name, 'enabled']));
      this.#origins.set(JSON.stringify([...home, name]), [file, [section, name]]);
    } else {
      const [other, path] = this.#originOf([...home, name]);
      this.#note(file, [section, name], `is already defined at ${other.name}:${other.lineOf(path)}`);
    }
  }

  /** The object at a path, created if missing. Undefined if a value of another type is there, which validation reports. */
  #treeAt(path: Path): Tree | undefined {
    let node: unknown = this.tree;
    for (const step of path) {
      if (!isObject(node)) return undefined;
      node[step] ??= {};
      node = node[step];
    }
    return isObject(node) ? node : undefined;
  }

  /** The `alertData` of each source that an alert names, by its name or by a pattern. */
  #homesOf(file: ConfigFile, name: string, alert: unknown): Path[] {
    const patterns = isObject(alert) ? [alert.source ?? []].flat().map(String) : [];
    if (patterns.length === 0) {
      this.#note(file, ['alerts', name], 'needs "source"');
      return [];
    }
    delete (alert as Tree).source;
    const known = Object.keys(this.tree.ds.dataSources ?? {});
    const sources = patterns.flatMap((pattern) => {
      const found = known.includes(pattern) ? [pattern] : known.filter(compileWildcard(pattern));
      if (found.length === 0 && !this.incomplete)
        this.#note(file, ['alerts', name, 'source'], `no source is named "${pattern}"${suggestion(pattern, known)}`);
      return found;
    });
    return [...new Set(sources)].map((source) => ['ds', 'dataSources', source, 'alertData']);
  }
}
