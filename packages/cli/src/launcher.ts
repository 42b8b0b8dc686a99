#!/usr/bin/env node
// The file that `logbuddy` runs. It loads the bundle's chunks, and keeps V8's compiled code of each in dist/code-cache,
// so that later starts neither parse nor compile them. Node has such a cache of its own only from version 22.
import { subscribe } from 'node:diagnostics_channel';
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { BEFORE_FLAGS } from './v8.ts';

const CACHE_DIR = join(__dirname, 'code-cache');
const CHECKSUM_BYTES = 4;

const chunks = new Map<string, { exports: unknown }>();
/** The chunks that had to be compiled, each with its source's checksum and the file that is to keep its code. */
const uncached: { script: Script; sourceSum: number; file: string }[] = [];

/** The `require` of the chunks, which all lie in this folder. */
function load(specifier: string): unknown {
  if (!specifier.startsWith('./')) return require(specifier);
  let chunk = chunks.get(specifier);
  if (!chunk) {
    const path = join(__dirname, specifier);
    chunk = { exports: {} };
    compile(path).runInThisContext()(chunk, load, path);
    chunks.set(specifier, chunk);
  }
  return chunk.exports;
}

function compile(path: string): Script {
  const source = readFileSync(path);
  const sourceSum = crc32(source);
  // The tag stands for V8's version and flags, and for the processor's features.
  const file = join(CACHE_DIR, `${basename(path, '.js')}.${cachedDataVersionTag()}`);
  const cachedData = readCode(file, sourceSum);
  const script = new Script(`(function(module,require,__filename){${source}\n})`, { filename: path, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.push({ script, sourceSum, file });
  return script;
}

/** V8 would run damaged code, or that of another source of the same length, so each file starts with a checksum of both. */
function readCode(file: string, sourceSum: number): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    const code = bytes.subarray(CHECKSUM_BYTES);
    return bytes.readUInt32LE(0) === crc32(code, sourceSum) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** Saves the code of the chunks that had none, with all their functions that have run so far. */
function saveCode(): void {
  const draft = join(CACHE_DIR, `${process.pid}.tmp`);
  try {
    for (const { script, sourceSum, file } of uncached.splice(0)) {
      mkdirSync(CACHE_DIR, { recursive: true });
      accessSync(CACHE_DIR, constants.W_OK);
      const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), script.createCachedData()]);
      bytes.writeUInt32LE(crc32(bytes.subarray(CHECKSUM_BYTES), sourceSum));
      try {
        writeFileSync(draft, bytes);
        renameSync(draft, file);
      } finally {
        rmSync(draft, { force: true });
      }
    }
  } catch {
    // Where the folder cannot be written, every start compiles.
  }
}

// V8 takes code only under the flags that it was saved with, which must therefore be those that it was loaded with.
subscribe(BEFORE_FLAGS, saveCode);
process.on('exit', saveCode);
load('./main.js');
