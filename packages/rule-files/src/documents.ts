import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { isObject, messageOf, reasonOf } from '@logbuddy/base';
import { FAILSAFE_SCHEMA, loadAll, mergeTag, nullCoreTag, YAMLException } from 'js-yaml';
import { LRUCache } from 'lru-cache';
import type { LeftOutRule } from './imported.ts';
import { parseSimpleYaml } from './simple-yaml.ts';

/** One YAML document. Every scalar in it is `null`, or text as it is spelled. It is shared, and must not be changed. */
export interface RuleDocument {
  file: string;
  line: number;
  value: Readonly<Record<string, unknown>>;
}

type Parsed = { line: number } & ({ value: RuleDocument['value'] } | { reason: string });

const MAX_FILE_BYTES = 16 << 20;
/** With aliases, a small file could stand for billions of values. It may hold this many times its own size. */
const MAX_EXPANSION = 20;
// The config's own parser knows each value's line, and takes several times as long over thousands of files.
export const YAML_OPTIONS = { schema: FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag), maxDepth: 50 };
const DOCUMENT_START = /^(?=---(?:\s|$))/m;

/** By the hash of a file's bytes, so that a reload parses only the files that changed. */
const parsedFiles = new LRUCache<string, Parsed[]>({ maxSize: 32 << 20 });

/** A document that cannot be read is left out, and the others of its file are kept. */
export function readDocuments(paths: string[], dir: string): { documents: RuleDocument[]; leftOut: LeftOutRule[] } {
  const documents: RuleDocument[] = [];
  const leftOut: LeftOutRule[] = [];
  for (const path of paths) {
    const inside = relative(dir, path);
    const file = inside.startsWith('..') || isAbsolute(inside) ? path : inside;
    for (const parsed of readFile(path)) {
      if ('value' in parsed) documents.push({ file, ...parsed });
      else leftOut.push({ file, ...parsed });
    }
  }
  return { documents, leftOut };
}

function readFile(path: string): Parsed[] {
  const refused = (reason: string) => [{ line: 1, reason }];
  let bytes: Buffer;
  try {
    // Reading a pipe would wait for ever.
    const stats = statSync(path);
    if (!stats.isFile()) return refused('it is not a plain file');
    if (stats.size > MAX_FILE_BYTES) return refused('the file is over 16 MiB');
    bytes = readFileSync(path);
  } catch (error) {
    return refused(`the file cannot be read: ${reasonOf(error)}`);
  }
  const key = hash('sha256', bytes);
  let parsed = parsedFiles.get(key);
  if (!parsed) {
    let text: string;
    try {
      text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      return refused('the file is not UTF-8 text: save it as UTF-8');
    }
    parsed = parseFile(text);
    parsedFiles.set(key, parsed, { size: bytes.length + 1 });
  }
  return parsed;
}

function parseFile(text: string): Parsed[] {
  let nextLine = 1;
  const sections = text.split(DOCUMENT_START);
  return sections.flatMap((section, i): Parsed[] => {
    const line = nextLine;
    if (i + 1 < sections.length) nextLine += section.split('\n').length - 1;
    const simple = parseSimpleYaml(section);
    if (simple) return [{ line, value: simple }];
    try {
      const values = loadAll(section, YAML_OPTIONS).filter((value) => value !== null && value !== '');
      return values.map((value) => {
        if (!isObject(value)) return { line, reason: 'it does not hold keys and values' };
        const mayHaveAliases = /&\S/.test(section);
        if (!mayHaveAliases || fitsIn(value, MAX_EXPANSION * section.length)) return { line, value };
        return { line, reason: 'its YAML aliases repeat too much' };
      });
    } catch (error) {
      if (!(error instanceof YAMLException)) return [{ line, reason: messageOf(error) }];
      return [{ line: line + (error.mark?.line ?? 0), reason: `it is not valid YAML: ${error.reason}` }];
    }
  });
}

/** Whether a value, with its aliases written out, has at most so many characters. */
function fitsIn(value: unknown, most: number): boolean {
  let size = 0;
  for (const waiting = [value]; waiting.length > 0 && size <= most; ) {
    const node = waiting.pop();
    if (typeof node === 'string') size += node.length;
    for (const [key, item] of typeof node === 'object' && node ? Object.entries(node) : []) {
      size += key.length;
      waiting.push(item);
    }
  }
  return size <= most;
}
