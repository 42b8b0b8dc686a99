// Presets are the log formats of well-known programs. Each is one YAML file in presets/, which is read only when a
// config names it.
import { readdirSync } from 'node:fs';
import { type Fault, isObject, shippedFile, suggestion } from '@logbuddy/base';
import type { Check } from '@logbuddy/checks';
import { ConfigFile, type Tree } from './document.ts';

/** A preset's file. docs/presets.md describes its keys. */
export interface Preset {
  name: string;
  description: string;
  /** A `logFormat`, as a person would write it. */
  format: Tree;
  /** Holds for most entries of this program's log, and for few of any other. */
  recognize: Check;
  /** The entries that the alert written by `init` reports. */
  failure: Check;
  /** The fields that tell one failure from another. */
  groupBy?: string[];
  samples: PresetSample[];
}

/** Lines that the program writes, and the entries that they must give. An entry's `failure` is false if left out. */
export interface PresetSample {
  lines: string;
  entries: ({ failure?: boolean } & Record<string, string | number | boolean>)[];
}

export function presetNames(): string[] {
  const files = readdirSync(shippedFile('presets')).filter((file) => file.endsWith('.yaml'));
  return files.map((file) => file.slice(0, -'.yaml'.length)).sort();
}

/** `init` loads each preset many times. */
const parsed = new Map<string, Tree>();

/** `name` is one of `presetNames()`. Each call gives a fresh copy. */
export function readPreset(name: string): Preset {
  if (!parsed.has(name)) {
    const { value, problems } = new ConfigFile(shippedFile('presets'), `${name}.yaml`);
    if (!value) throw new Error(`presets/${name}.yaml:${problems[0]?.line}: ${problems[0]?.message}`);
    parsed.set(name, value);
  }
  return { name, ...structuredClone(parsed.get(name)) } as Preset;
}

/** The keys of `logFormat` whose own keys are overridden one by one. Any other is replaced whole. */
const MERGED_KEYS = ['defaultFields', 'aliases', 'customFields', 'levels', 'extract'];

/** Fills in a `logFormat` from the preset that it names, in place. Keys that it has already override the preset's. */
export function applyPreset(format: Tree): Fault[] {
  const { preset: name } = format;
  if (name === undefined) return 'logType' in format ? [] : [{ path: [], message: 'needs "logType" or "preset"' }];
  const names = presetNames();
  if (typeof name !== 'string' || !names.includes(name)) {
    const hint = suggestion(String(name), names);
    return [{ path: ['preset'], message: `no preset is named ${JSON.stringify(name)}${hint}` }];
  }
  for (const [key, value] of Object.entries(readPreset(name).format)) {
    const own = format[key];
    if (own === undefined) format[key] = value;
    else if (MERGED_KEYS.includes(key) && isObject(own)) format[key] = { ...(value as Tree), ...own };
  }
  return [];
}
