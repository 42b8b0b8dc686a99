// Compiles one key of a selection, such as `CommandLine|contains|all`, with its values.
import { escapeRegex, messageOf } from '@logbuddy/base';
import {
  Alternatives,
  ANY_FIELD,
  allOf,
  type Check,
  COMPARISONS,
  compileRegex,
  ONE,
  operatorFor,
  parseCidr,
  parseWildcard,
  STAR,
  TIME_PARTS,
  toNumber,
  type WildcardPart,
} from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import type { SigmaSettings } from './settings.ts';
import {
  CHARSETS,
  DASH,
  DASHES,
  ENCODINGS,
  encode,
  expandPlaceholders,
  markDashes,
  sizeOf,
  spellDashes,
  type Value,
} from './values.ts';
import { booleanOf } from './yaml.ts';

/** Modifiers by what they decide. A key takes one of each kind at most. */
const KINDS = {
  place: ['contains', 'startswith', 'endswith'],
  type: ['re', 'cidr', 'exists', 'fieldref', ...COMPARISONS],
  timePart: TIME_PARTS,
  charset: Object.keys(CHARSETS),
  encoding: Object.keys(ENCODINGS),
  all: ['all'],
  neq: ['neq'],
  cased: ['cased'],
  windash: ['windash'],
  expand: ['expand'],
  i: ['i', 'ignorecase'],
  m: ['m', 'multiline'],
  s: ['s', 'dotall'],
} satisfies Record<string, readonly string[]>;
type Kind = keyof typeof KINDS;
type Modifiers = Partial<Record<Kind, string>>;

const KIND_OF = new Map(
  Object.entries(KINDS).flatMap(([kind, names]) => names.map((name) => [name as string, kind as Kind])),
);
/** With every key, all `Modifiers` have one layout, which V8 reads faster. */
const NO_MODIFIERS: Modifiers = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, undefined]));
const OF_TEXT: Kind[] = ['place', 'timePart', 'charset', 'encoding', 'cased', 'windash', 'expand'];
/** The kinds that go with each type, besides `all` and `neq`. */
const OF_TYPE: Record<string, Kind[]> = {
  re: ['i', 'm', 's', 'cased'],
  fieldref: ['place', 'cased'],
  ...Object.fromEntries(COMPARISONS.map((name) => [name, ['timePart']])),
};
const FIELD_OPERATORS: Record<string, string> = {
  contains: 'containsField',
  startswith: 'startsWithField',
  endswith: 'endsWithField',
};

/** Names that would mean one of LogBuddy's own fields, and not the record's key. */
const BUILT_IN = /^(?:timestamp|level|message|source|data|logger|plainText|parseError|_[a-z]+|\*)$/;
/** A value with more flags than this is one regex, in place of five texts for each flag. */
const MOST_SPELLED_DASHES = 2;
/** An end of a value, with and without any text beyond it. */
const [OPEN, CLOSED]: [Value, Value] = [[STAR], []];
const MAX_REGEX_LENGTH = 10_000;
/** A regex costs as much to compile as this many characters of plain text. */
const REGEX_SIZE = 4000;

/** The field that a rule's name means in this source. */
export function fieldOf(name: string, { fields }: SigmaSettings): string {
  if (Object.hasOwn(fields, name)) return fields[name]!;
  return BUILT_IN.test(name) ? `.${name}` : name;
}

/** By the part of a key after its field. Thousands of rules have a few dozen different ones. */
const knownModifiers = new Map<string, Modifiers>();
const MOST_KNOWN = 1000;

/** `written` is empty, or such as `|contains|all`. */
function modifiersOf(written: string): Readonly<Modifiers> {
  let modifiers = knownModifiers.get(written);
  if (!modifiers) {
    modifiers = { ...NO_MODIFIERS, ...parseModifiers(written.split('|').slice(1)) };
    if (knownModifiers.size < MOST_KNOWN) knownModifiers.set(written, modifiers);
  }
  return modifiers;
}

function parseModifiers(names: string[]): Modifiers {
  const modifiers: Modifiers = {};
  for (const name of names) {
    const kind = KIND_OF.get(name);
    if (!kind) throw new RuleFault(`there is no modifier "${name}"`);
    if (modifiers[kind]) throw new RuleFault(`the modifiers "${modifiers[kind]}" and "${name}" do not go together`);
    if (kind === 'charset' && modifiers.encoding)
      throw new RuleFault(`"${name}" must come before "${modifiers.encoding}"`);
    modifiers[kind] = name;
  }
  const { type, all: _, neq: __, ...rest } = modifiers;
  const allowed = type ? (OF_TYPE[type] ?? []) : OF_TEXT;
  const [, misfit] = Object.entries(rest).find(([kind]) => !allowed.includes(kind as Kind)) ?? [];
  if (misfit) throw new RuleFault(`the modifier "${misfit}" ${type ? `does not go with "${type}"` : 'needs "re"'}`);
  return modifiers;
}

/**
 * A key with no field's name holds keywords, which are looked for in all of a record's values. `spend` is told the
 * size of each value's check, and throws once there is too much.
 */
export function compileKey(
  key: string,
  written: unknown,
  settings: SigmaSettings,
  spend = (_size: number) => {},
): Check {
  const bar = key.indexOf('|');
  const name = bar < 0 ? key : key.slice(0, bar);
  let modifiers = modifiersOf(key.slice(name.length));
  const field = name === '' ? ANY_FIELD : fieldOf(name, settings);
  if (name === '' && !modifiers.place) modifiers = { ...modifiers, place: 'contains' };
  const values = Array.isArray(written) ? written : [written];
  if (values.length === 0) throw new RuleFault(`"${key}" has an empty list`);
  const { type, timePart, windash } = modifiers;
  const anyValue = (some: unknown[]) => {
    const alternatives = new Alternatives();
    for (let i = 0; i < some.length; i++) {
      const value = some[i];
      spend(key.length + 1);
      if (typeof value === 'string') {
        spend(type === 're' || windash ? value.length + REGEX_SIZE : value.length);
        if (type || timePart) alternatives.add(typedCheck(field, value, modifiers, settings));
        else addText(alternatives, field, value, modifiers, settings, spend);
      } else if (value !== null) throw new RuleFault(`"${key}" must be a value or a list of values`);
      else if (name === '' || type) throw new RuleFault(`"${key}" cannot be null`);
      else alternatives.add({ field, exists: false });
    }
    return alternatives.joined();
  };
  const check = modifiers.all ? allOf(values.map((value) => anyValue([value]))) : anyValue(values);
  return modifiers.neq ? { all: [{ field, exists: true }, { not: check }] } : check;
}

/** For a value that a modifier makes something other than text. */
function typedCheck(field: string, text: string, modifiers: Modifiers, settings: SigmaSettings): Check {
  const { type, place, cased } = modifiers;
  const timePart = modifiers.timePart as Check['timePart'];
  switch (type) {
    case 're': {
      const flags = (['i', 'm', 's'] as const).filter((flag) => modifiers[flag]).join('');
      return regexCheck(field, fromPcre((flags && `(?${flags})`) + text));
    }
    case 'cidr':
      if (!parseCidr(text)) throw new RuleFault(`"${text}" is not an address range`);
      // In Sigma an IPv4 range holds no IPv6 address, not even ::ffff:10.0.0.1.
      return { field, cidr: [text], ...(!text.includes(':') && { matches: '^[\\d.]+$' }) };
    case 'exists': {
      const present = {
        any: [
          { field, exists: true },
          { field, isNull: true },
        ],
      };
      return booleanOf(text, '"exists"') ? present : { not: present };
    }
    case 'fieldref':
      return { field, [place ? FIELD_OPERATORS[place]! : 'equalsField']: fieldOf(text, settings), ignoreCase: !cased };
  }
  const number = toNumber(text);
  if (!Number.isFinite(number)) throw new RuleFault(`"${type ?? timePart}" needs a number, and "${text}" is none`);
  return { field, ...(timePart && { timePart }), ...(type ? { [type]: text } : { equals: number }) };
}

function addText(
  alternatives: Alternatives,
  field: string,
  text: string,
  modifiers: Modifiers,
  settings: SigmaSettings,
  spend: (size: number) => void,
): void {
  const { place, cased } = modifiers;
  const before: Value = place === 'contains' || place === 'endswith' ? OPEN : CLOSED;
  const after: Value = place === 'contains' || place === 'startswith' ? OPEN : CLOSED;
  const variants = variantsOf(text, modifiers, settings, spend);
  for (let i = 0; i < variants.length; i++) {
    const value = before.concat(variants[i]!, after);
    if (!value.includes(DASH)) addPattern(alternatives, field, value as WildcardPart[], !cased);
    else if (value.filter((part) => part === DASH).length > MOST_SPELLED_DASHES)
      alternatives.add(dashesCheck(field, value, !cased));
    else for (const parts of spellDashes(value)) addPattern(alternatives, field, parts, !cased);
  }
}

function addPattern(alternatives: Alternatives, field: string, parts: WildcardPart[], ignoreCase: boolean): void {
  const { 0: operator, 1: operand } = operatorFor(parts);
  // As a wildcard pattern, 1.0 does not also match 1.
  alternatives.addText(
    field,
    operator === 'in' && /^-?\d+\.0+$/.test(operand) ? 'wildcard' : operator,
    operand,
    ignoreCase,
  );
}

function variantsOf(
  text: string,
  { expand, windash, charset, encoding }: Modifiers,
  { placeholders }: SigmaSettings,
  spend: (size: number) => void,
): Value[] {
  let values: Value[] = expand ? expandPlaceholders(text, placeholders) : [parseWildcard(text)];
  if (values.length === 0) throw new RuleFault(`a placeholder in "${text}" has no values`);
  if (windash) values = values.map(markDashes);
  const charged = (made: Value[]) => {
    for (const value of made) spend(sizeOf(value));
    return made;
  };
  if (expand) charged(values);
  if (charset || encoding) values = values.flatMap((value) => charged(encode(value, charset, encoding)));
  return values;
}

function dashesCheck(field: string, value: Value, ignoreCase: boolean): Check {
  const sources = {
    [STAR]: '[^]*',
    [ONE]: '(?:[\\ud800-\\udbff][\\udc00-\\udfff]|[^\\ud800-\\udfff])',
    [DASH]: `[${DASHES.join('')}]`,
  };
  const source = value.map((part) => (typeof part === 'string' ? escapeRegex(part) : sources[part])).join('');
  return regexCheck(
    field,
    `${ignoreCase ? '(?i)' : ''}${value[0] === STAR ? '' : '^'}${source}${value.at(-1) === STAR ? '' : '$'}`,
  );
}

/** JavaScript would read some of PCRE's syntax in another way, and match something else in silence. */
function fromPcre(pattern: string): string {
  const flags = /^(?:\(\?[ims]+\))*/.exec(pattern)![0];
  const respelled = new Map(Object.entries({ '\\A': '^', '\\z': '$', '\\Z': '\\n?$' }));
  // In PCRE, `$` also matches before a last line feed, and `.` matches a carriage return.
  if (!flags.includes('m')) respelled.set('$', '\\n?$');
  if (!flags.includes('s')) respelled.set('.', '[^\\n]');
  const foreign = pattern
    .match(/\\x\{|\\.|\[:\^?[a-z]+:\]/gs)
    ?.find((token) => token.length > 2 || /[aeghopEGHKNPQRVX]/.test(token));
  if (foreign) throw new RuleFault(`its regex has ${foreign}, which is not among Sigma's metacharacters`);
  return pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]|[$.]/gs, (token) => respelled.get(token) ?? token);
}

function regexCheck(field: string, matches: string): Check {
  if (matches.length > MAX_REGEX_LENGTH) throw new RuleFault(`a regex has over ${MAX_REGEX_LENGTH} characters`);
  try {
    compileRegex(matches);
  } catch (error) {
    throw new RuleFault(`a regex cannot be used: ${messageOf(error)}`);
  }
  return { field, matches };
}
