// Records that the user's own regexes describe.
import { type Fault, Pattern, type Static, Strict, Type } from '@logbuddy/base';
import { type CapturingRegex, compileCaptures } from '@logbuddy/checks';
import { groupFaults, needsName } from '../fields/extract.ts';
import { choicesOf } from '../filter/group-choices.ts';
import { NEVER, type Syntax } from '../filter/needles.ts';
import { prefixesOf } from '../filter/prefixes.ts';
import type { Settings } from '../settings.ts';
import type { Format, FormatKind, Shape, Wanted } from './format.ts';

const Own = Strict({
  fullLogEntryRegex: Type.Optional(Pattern({ description: 'Its named groups become fields' })),
  keyValuePairRegex: Type.Optional(Pattern({ description: 'Two groups, a key and a value; applied repeatedly' })),
});
type CustomSettings = Settings & Static<typeof Own>;

const NO_PAIRS: ReadonlyMap<string, string> = new Map();

function pairsOf(regex: CapturingRegex, text: string): Map<string, string> | undefined {
  const pairs = new Map<string, string>();
  const matches = regex.all(text);
  for (const match of matches ?? []) {
    // A pattern may have a group for each way to write a value, such as quoted and bare.
    if (match[1]) pairs.set(match[1], match[2] || match.find((value, i) => i > 2 && value) || '');
  }
  return matches && pairs;
}

function create(settings: CustomSettings): Format {
  const { fullLogEntryRegex, keyValuePairRegex } = settings;
  const full = fullLogEntryRegex === undefined ? undefined : compileCaptures(fullLogEntryRegex, { dotAll: true });
  const pair = keyValuePairRegex === undefined ? undefined : compileCaptures(keyValuePairRegex);
  const groups = new Map(full?.names.flatMap((name, i) => (name ? [[name, i] as const] : [])));

  function parse(text: string) {
    const match = full ? full.exec(text) : [];
    if (!match) return 'does not match fullLogEntryRegex';
    const pairs = pair ? pairsOf(pair, text) : NO_PAIRS;
    if (!pairs) return 'too many pairs for keyValuePairRegex in so long a record';
    if (!full && pairs.size === 0) return 'does not match keyValuePairRegex';
    const get = (key: string) => {
      const group = groups.get(key);
      return (group && match[group]) || pairs.get(key);
    };
    const leaves = () =>
      [...new Set([...groups.keys(), ...pairs.keys()])].flatMap((key): [string, string][] => {
        const value = get(key);
        return value === undefined ? [] : [[key, value]];
      });
    return { get, leaves };
  }

  /** The pattern is its own shape, where each wanted value can come from only one group. */
  function learn(_: string, wanted: Wanted): Shape | undefined {
    const places = wanted.map((keys) => keys.flatMap((key) => groups.get(key) ?? []));
    if (!full || pair || places.some(({ length }) => length > 1)) return undefined;
    return { pattern: full, groups: places.map(([group = 0]) => group), decode: (text) => text || undefined };
  }

  const fullPrefixes = fullLogEntryRegex === undefined ? [] : prefixesOf(fullLogEntryRegex);
  const pairPrefix = !pair ? NEVER : pair.names.length === 3 ? prefixesOf(keyValuePairRegex!)[2] : undefined;
  const groupChoices = fullLogEntryRegex === undefined ? [] : choicesOf(fullLogEntryRegex);
  const syntax: Syntax = {
    choices(key) {
      const choices = groupChoices[groups.get(key) ?? 0];
      // Where the group captures nothing, a pair may give the key any value.
      return !pair || choices?.isRequired ? choices?.words : undefined;
    },
    before(key) {
      const ofGroup = groups.has(key) ? fullPrefixes[groups.get(key)!] : NEVER;
      return ofGroup && pairPrefix && (pairPrefix === NEVER ? ofGroup : `${ofGroup}|${pairPrefix}`);
    },
    open: '',
    close: String.raw`[^\w.+-]`,
    escapes: false,
  };
  return { parse, learn, syntax };
}

function faults({ fullLogEntryRegex: full, keyValuePairRegex: pair }: CustomSettings): Fault[] {
  if (full === undefined && pair === undefined) {
    return [{ path: [], message: 'CUSTOM needs fullLogEntryRegex, keyValuePairRegex or both' }];
  }
  const needsTwo = (names: unknown[]) => (names.length < 3 ? 'needs two groups: a key and a value' : undefined);
  return [
    ...(full === undefined
      ? []
      : groupFaults(full, ['fullLogEntryRegex'], { dotAll: true }, pair ? () => undefined : needsName)),
    ...(pair === undefined ? [] : groupFaults(pair, ['keyValuePairRegex'], {}, needsTwo)),
  ];
}

export const custom: FormatKind = { settings: Own.properties, create, faults };
