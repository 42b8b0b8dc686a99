// Compiles one key of a selection, such as `CommandLine|contains|all`, with its values.
import { escapeRegex, messageOf } from '@logbuddy/base';
import {
  ANY_FIELD,
  allOf,
  anyOf,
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
const MAX_REGEX_LENGTH = 10_000;
/** A regex costs as much to compile as this many characters of plain text. */
const REGEX_SIZE = 4000;

/** The field that a rule's name means in this source. */
export function fieldOf(name: string, { fields }: SigmaSettings): string {
  if (Object.hasOwn(fields, name)) return fields[name]!;
  return BUILT_IN.test(name) ? `.${name}` : name;
}

function modifiersOf(names: string[]): Modifiers {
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
  const [name = '', ...names] = key.split('|');
  const modifiers = modifiersOf(names);
  const field = name === '' ? ANY_FIELD : fieldOf(name, settings);
  if (name === '') modifiers.place ??= 'contains';
  const values = Array.isArray(written) ? written : [written];
  if (values.length === 0) throw new RuleFault(`"${key}" has an empty list`);
  const checks = values.map((value) => {
    spend(key.length + 1);
    if (typeof value === 'string') return compileValue(field, value, modifiers, settings, spend);
    if (value !== null) throw new RuleFault(`"${key}" must be a value or a list of values`);
    if (name === '' || modifiers.type) throw new RuleFault(`"${key}" cannot be null`);
    return { field, exists: false };
  });
  const check = modifiers.all ? allOf(checks) : anyOf(checks);
  return modifiers.neq ? { all: [{ field, exists: true }, { not: check }] } : check;
}

function compileValue(
  field: string,
  text: string,
  modifiers: Modifiers,
  settings: SigmaSettings,
  spend: (size: number) => void,
): Check {
  spend(modifiers.type === 're' || modifiers.windash ? text.length + REGEX_SIZE : text.length);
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
  if (!type && !timePart) {
    const variants = variantsOf(text, modifiers, settings, spend);
    return anyOf(variants.flatMap((value) => textChecks(field, value, !cased)));
  }
  const number = toNumber(text);
  if (!Number.isFinite(number)) throw new RuleFault(`"${type ?? timePart}" needs a number, and "${text}" is none`);
  return { field, ...(timePart && { timePart }), ...(type ? { [type]: text } : { equals: number }) };
}

function variantsOf(
  text: string,
  modifiers: Modifiers,
  { placeholders }: SigmaSettings,
  spend: (size: number) => void,
): Value[] {
  const { expand, windash, charset, encoding, place } = modifiers;
  let values: Value[] = expand ? expandPlaceholders(text, placeholders) : [parseWildcard(text)];
  if (values.length === 0) throw new RuleFault(`a placeholder in "${text}" has no values`);
  if (windash) values = values.map(markDashes);
  const charged = (made: Value[]) => {
    for (const value of made) spend(sizeOf(value));
    return made;
  };
  if (expand) charged(values);
  if (charset || encoding) values = values.flatMap((value) => charged(encode(value, charset, encoding)));
  for (const value of values) {
    if (place === 'contains' || place === 'endswith') value.unshift(STAR);
    if (place === 'contains' || place === 'startswith') value.push(STAR);
  }
  return values;
}

function textChecks(field: string, value: Value, ignoreCase: boolean): Check[] {
  if (value.filter((part) => part === DASH).length > MOST_SPELLED_DASHES) {
    const sources = {
      [STAR]: '[^]*',
      [ONE]: '(?:[\\ud800-\\udbff][\\udc00-\\udfff]|[^\\ud800-\\udfff])',
      [DASH]: `[${DASHES.join('')}]`,
    };
    const source = value.map((part) => (typeof part === 'string' ? escapeRegex(part) : sources[part])).join('');
    return [
      regexCheck(
        field,
        `${ignoreCase ? '(?i)' : ''}${value[0] === STAR ? '' : '^'}${source}${value.at(-1) === STAR ? '' : '$'}`,
      ),
    ];
  }
  return spellDashes(value).map((parts) => {
    const [operator, operand] = operatorFor(parts);
    // As a wildcard pattern, 1.0 does not also match 1.
    return { field, [operator === 'in' && /^-?\d+\.0+$/.test(operand) ? 'wildcard' : operator]: [operand], ignoreCase };
  });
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
