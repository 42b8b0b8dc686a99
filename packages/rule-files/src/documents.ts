import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { isObject, messageOf, reasonOf } from '@logbuddy/base';
import { FAILSAFE_SCHEMA, loadAll, mergeTag, nullCoreTag, YAMLException } from 'js-yaml';
import { LRUCache } from 'lru-cache';
import type { RuleFile } from './find.ts';
import type { LeftOutRule } from './imported.ts';
import { parseSimpleYaml } from './simple-yaml.ts';

/** One YAML document. Every scalar in it is `null`, or text as it is spelled. It is shared, and must not be changed. */
export interface RuleDocument {
  file: string;
  line: number;
  value: Readonly<Record<string, unknown>>;
  /** Its YAML, from `line` on. Absent where only `...` parts it from another document. */
  text?: string;
}

type Parsed = { line: number } & (Pick<RuleDocument, 'value' | 'text'> | { reason: string });

const MAX_FILE_BYTES = 16 << 20;
/** With aliases, a small file could stand for billions of values. It may hold this many times its own size. */
const MAX_EXPANSION = 20;
// The config's own parser knows each value's line, and takes several times as long over thousands of files.
export const YAML_OPTIONS = { schema: FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag), maxDepth: 50 };
const DOCUMENT_START = /^(?=---(?:\s|$))/m;

/** By a file's text, so that a reload parses only the files that changed. */
const parsedFiles = new LRUCache<string, Parsed[]>({ maxSize: 32 << 20 });

/** A document that cannot be read is left out, and the others of its file are kept. */
export function readDocuments(files: RuleFile[], dir: string): { documents: RuleDocument[]; leftOut: LeftOutRule[] } {
  const documents: RuleDocument[] = [];
  const leftOut: LeftOutRule[] = [];
  const folder = join(resolve(dir), sep);
  for (const one of files) {
    const { path } = one;
    const file = path.startsWith(folder) && !path.startsWith('..', folder.length) ? path.slice(folder.length) : path;
    for (const parsed of readFile(one)) {
      if ('value' in parsed) documents.push({ file, ...parsed });
      else leftOut.push({ file, ...parsed });
    }
  }
  return { documents, leftOut };
}

function readFile({ path, isPlain, size }: RuleFile): Parsed[] {
  const refused = (reason: string) => [{ line: 1, reason }];
  // Reading a pipe would wait for ever.
  if (!isPlain) return refused('it is not a plain file');
  if (size > MAX_FILE_BYTES) return refused('the file is over 16 MiB');
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
    if (text.includes('\ufffd') && !isUtf8(readFileSync(path)))
      return refused('the file is not UTF-8 text: save it as UTF-8');
  } catch (error) {
    return refused(`the file cannot be read: ${reasonOf(error)}`);
  }
  let parsed = parsedFiles.get(text);
  if (!parsed) {
    parsed = parseFile(text.startsWith('\ufeff') ? text.slice(1) : text);
    parsedFiles.set(text, parsed, { size: text.length + 1 });
  }
  return parsed;
}

function parseFile(text: string): Parsed[] {
  let nextLine = 1;
  const sections = text.includes('---') ? text.split(DOCUMENT_START) : [text];
  return sections.flatMap((section, i): Parsed[] => {
    const line = nextLine;
    if (i + 1 < sections.length) nextLine += section.split('\n').length - 1;
    const simple = parseSimpleYaml(section);
    if (simple) return [{ line, value: simple, text: section }];
    try {
      const values = loadAll(section, YAML_OPTIONS).filter((value) => value !== null && value !== '');
      const own = values.length === 1 ? section : undefined;
      return values.map((value) => {
        if (!isObject(value)) return { line, reason: 'it does not hold keys and values' };
        const mayHaveAliases = /&\S/.test(section);
        if (!mayHaveAliases || fitsIn(value, MAX_EXPANSION * section.length)) return { line, value, text: own };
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
