// A needle is a regex over raw text. A record that meets a condition holds at least one of the condition's needles.
import { escapeRegex } from '@logbuddy/base';
import { type Clue, type Condition, shareOfText } from '@logbuddy/checks';
import { LEVEL_PADDING } from '../fields/colours.ts';
import { toRaw } from '../framing/block.ts';
import { numbersOutside } from './numbers.ts';

/** How a format writes values. Each string is a regex source over raw text, in which `^` and `$` are line bounds. */
export interface Syntax {
  /** The raw text that leads up to the key's value, such as the key and a colon; undefined where that is not known. */
  before(key: string): string | undefined;
  /** What `before` gives is found only at the very start of a record. */
  beforeIsAnchored?: boolean;
  /** For a key with few values: each value, with raw text that a record with that value holds in some letter case. */
  choices?(key: string): [value: string, source: string][] | undefined;
  /** What `choices` gives is found only at the very start of a record. */
  choicesAreAnchored?: boolean;
  /** True if, of a field's several possible keys, none after this one needs a needle: a record without it has none of them. */
  decides?(key: string): boolean;
  /** What may lie between `before` and the value, and what follows the value. */
  open: string;
  close: string;
  /** Any character may be written as `\uXXXX`, and a slash as `\/`. */
  escapes: boolean;
  /**
   * Some values read differently from how they are written: `5e2` reads as `500`. `values` matches the start of such a
   * value in raw text, and `texts` matches all that one can read as.
   */
  respelled?: { texts: RegExp; values: string };
  /** The ways to write a value with no escapes. A format that lists them learns shapes that never cross a line end. */
  spellings?: Spelling[];
  /** What marks the records whose values are not written as this syntax says. */
  hidden?: readonly Hidden[];
  /** The syntaxes of the formats that read the records which this one does not. */
  others?: Syntax[];
}

/** `regex` is global. It is run only on raw text that holds `hint`, a character that is quick to look for. */
export interface Hidden {
  hint: string;
  regex: RegExp;
}

/**
 * One way to write a value, as regex sources: `open`, the value, `close`. The value matches `body` or, without one, is a
 * run of `character`, which is a negated class. With `respelled`, it may read differently from how it is written.
 */
export interface Spelling {
  open: string;
  character: string;
  body?: string;
  close: string;
  respelled?: boolean;
}

/** What `before` gives for a key that no record has. */
export const NEVER = '[]';

/** Something to look for in raw text. */
export interface Needle extends Clue {
  /** Regex sources, in a row. Needles that begin alike are searched together. */
  atoms: string[];
  /** Raw texts of which one is in every record that the needle is meant to find. A large rule set searches for these. */
  texts?: string[];
  ignoreCase: boolean;
  /** The characters that an escape could hide from it. */
  characters: string;
  /** It is found only in text that has such a character, which most blocks do not. */
  needs?: 'beyondAscii' | 'backslash';
  /** It is looked for only where a record starts, which costs far less than a search. */
  anchored?: boolean;
}

/** Characters that formats escape, quote or replace. */
const RESPELLED = /["\\\p{Cc}\p{Cs}\ufffd]/u;
/** With case ignored, only ASCII has the same variants in raw text. */
const RESPELLED_IN_ANY_CASE = /[^ !#-[\]-~]/;
/** The same two for a record's whole text, whose quotes and backslashes are the raw ones. */
const [REPLACED, REPLACED_IN_ANY_CASE] = [/[\p{Cc}\p{Cs}\ufffd]/u, /[^ -~]/];
const LONGEST = 48;
/** An `equals` with more texts than this is searched for by its texts alone, without its key. */
const MOST_KEYED = 64;
/**
 * Texts that could span an array's punctuation, such as `1,2`. A field such as `items.id` reads as an array of several
 * objects' values, and the raw text does not have those side by side.
 */
export const JOINS_ELEMENTS = /^(?=.*[[\],])[-+.,:\d[\]{}truefalsniy]*$/i;
/** Guesses at the share of records that pass. Most records have a key that a rule asks for. */
export const SHARE = { present: 0.9, range: 0.1, level: 0.05, equals: 0.02, respelled: 0.01 };

export function isSpelledPlainly(text: string): boolean {
  return text !== '' && !RESPELLED_IN_ANY_CASE.test(text) && !text.includes('/');
}

/** Needles for a condition on the value that one of the record's keys has. */
export function inKeys(all: string[], condition: Condition, syntax: Syntax): Needle[] | undefined {
  const deciding = all.findIndex((key) => syntax.decides?.(key));
  const keys = deciding < 0 ? all : all.slice(0, deciding + 1);
  const freeKeys = keys.filter((key) => !syntax.choices?.(key) && syntax.before(key) !== NEVER);
  const others = freeKeys.length > 0 ? afterKeys(freeKeys, condition, syntax) : [];
  const chosen = keys.flatMap((key) => syntax.choices?.(key) ?? []).filter(([value]) => mayHold(condition, value));
  const share = SHARE.level / 2;
  return others?.concat(
    chosen.map(([, source]) => ({
      atoms: /^\w+$/.test(source) ? [...source] : [source],
      share,
      ignoreCase: true,
      characters: '',
      anchored: syntax.choicesAreAnchored,
    })),
  );
}

function mayHold(condition: Condition, value: string): boolean {
  const capitals = value.toUpperCase();
  if (condition.kind === 'level') return condition.levels.includes(capitals);
  return !('texts' in condition) || condition.texts.some((text) => capitals.includes(text.toUpperCase()));
}

function afterKeys(keys: string[], condition: Condition, syntax: Syntax): Needle[] | undefined {
  const befores = keys.map(syntax.before);
  const after = (value: string, share: number, ignoreCase = false, characters = ''): Needle[] | undefined => {
    if (befores.includes(undefined)) return undefined;
    const atoms = [`(?:${[...new Set(befores)].join('|')})`, value];
    return [{ atoms, share, ignoreCase, characters: keys.join('') + characters, anchored: syntax.beforeIsAnchored }];
  };
  const orRespelled = (needles: Needle[] | undefined, texts: string[]) => {
    const { respelled } = syntax;
    if (!respelled || !texts.some((text) => respelled.texts.test(text))) return needles;
    if (keys.some((key) => key.includes('.')) && texts.some((text) => JOINS_ELEMENTS.test(text))) {
      return after('', SHARE.present);
    }
    const more = after(respelled.values, SHARE.respelled, needles?.[0]?.ignoreCase);
    return needles && more && [...needles, ...more];
  };

  if (condition.kind === 'range') {
    return after(`(?!${syntax.open}${numbersOutside(condition.least, condition.most)}${syntax.close})`, SHARE.range);
  }
  if (condition.kind === 'level' && condition.levels.every(isSpelledPlainly)) {
    const { levels } = condition;
    // `\b` keeps `e` from finding every word that starts so.
    const words = `(?:${levels.map((level) => escapeRegex(level) + (/\w$/.test(level) ? '\\b' : '')).join('|')})`;
    const padded = String.raw`(?![^ \x1b])${LEVEL_PADDING}`;
    const plain = after(
      `${syntax.open}(?:${words}|${padded}${words})`,
      SHARE.level,
      true,
      `${levels.join('')} \x1bıſßﬀﬁﬂﬃﬄﬅﬆ`,
    );
    // Some non-ASCII letters have ASCII capitals (`ı` gives `I`, `ß` gives `SS`), so they can spell a level too.
    const longest = Math.max(...levels.map(({ length }) => length));
    const foreign = after(
      String.raw`${syntax.open}${LEVEL_PADDING}\w{0,${longest}}(?:\xc4\xb1|\xc5\xbf|\xc3\x9f|\xef\xac)`,
      0,
    );
    const worded = levels.filter((level) => !/^[a-z]+$/i.test(level) || /^(?:true|false|infinity)$/i.test(level));
    return orRespelled(plain && [...plain, { ...foreign![0]!, needs: 'beyondAscii' }], worded);
  }
  if (condition.kind === 'equals' && condition.texts.length <= MOST_KEYED && condition.texts.every(isSpelledPlainly)) {
    const { texts, ignoreCase } = condition;
    // Only short texts are searched for with their key. Long ones are rare enough alone, and can share one search.
    if (texts.some((text) => text.length < 8)) {
      const any = `(?:${texts.map(escapeRegex).join('|')})`;
      // An array may have one of the texts as an element, so it is a candidate unless it is plainly a list of other strings.
      const array = String.raw`\[(?!(?: ?"(?!${any}")[^"\\]+",?){0,64}\])`;
      const keyed = after(`${syntax.open}(?:${any}|${array})`, SHARE.equals, ignoreCase, texts.join(''));
      if (keyed) return orRespelled([{ ...keyed[0]!, texts }], texts);
    }
  }
  const anywhere = inText(condition, syntax.escapes);
  if (!anywhere || !('texts' in condition)) return after('', SHARE.present);
  return orRespelled(anywhere, piecesOf(condition));
}

/** The longest stretch of each text that raw text is sure to show. */
export function piecesOf({ texts, ignoreCase }: { texts: string[]; ignoreCase: boolean }, isRecord = false): string[] {
  const [exact, inAnyCase] = isRecord ? [REPLACED, REPLACED_IN_ANY_CASE] : [RESPELLED, RESPELLED_IN_ANY_CASE];
  return texts.map((text) => {
    const pieces = text.split(ignoreCase ? inAnyCase : exact);
    const longest = pieces.reduce((a, b) => (b.length > a.length ? b : a));
    return longest.length > LONGEST ? [...longest].slice(0, LONGEST).join('') : longest;
  });
}

/** Needles for a condition's texts, wherever in the record they are. With `isRecord`, it is on the record's whole text. */
export function inText(condition: Condition, escapes: boolean, isRecord = false): Needle[] | undefined {
  if (!('texts' in condition)) return undefined;
  const pieces = piecesOf(condition, isRecord);
  if (pieces.includes('')) return undefined;
  return pieces.map((piece) => new TextNeedle(piece, condition.ignoreCase, escapes));
}

/** A needle for one text. A large rule set has thousands and never asks for their atoms, so those are made on demand. */
export class TextNeedle implements Needle {
  readonly texts: [string];
  readonly ignoreCase: boolean;
  readonly characters: string;
  readonly share: number;
  readonly needs: Needle['needs'];

  constructor(text: string, ignoreCase: boolean, escapes: boolean) {
    this.texts = [/[^ -~]/.test(text) ? toRaw(text) : text];
    this.ignoreCase = ignoreCase;
    this.characters = escapes ? text : '';
    this.share = shareOfText(text.length);
    this.needs = text.includes('\\') ? 'backslash' : undefined;
  }

  get atoms(): string[] {
    return [...this.texts[0]].map((byte) => (this.characters && byte === '/' ? '\\\\?/' : escapeRegex(byte)));
  }
}
