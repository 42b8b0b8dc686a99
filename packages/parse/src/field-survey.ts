// A rule on a misspelled field, or on values that it cannot compare, never fires and shows no error. The survey finds
// such rules by looking at a bounded share of a source's entries.
import { detach, nearestName } from '@logbuddy/base';
import {
  ANY_FIELD,
  ANY_TEXT,
  type Check,
  type Entry,
  fieldsOf,
  IS_NULL,
  isComparable,
  LEVELS,
  normalizeLevel,
  partsOf,
  scaleOf,
} from '@logbuddy/checks';
import type { BlockScan } from './decoding/block-scan.ts';
import { MAPPED_FIELDS } from './settings.ts';

/** What a source's rules cannot see. */
export interface FieldReport {
  /** How many entries were looked at for the unseen fields, beside those that were parsed anyway. */
  sampled: number;
  /** Fields that a rule tests and no entry has had. `nearest` is the most similar name that entries do have. */
  unseen: { field: string; nearest?: string }[];
  /** How many more there are than `unseen` lists. */
  moreUnseen: number;
  /** For each field, the first value that a comparison could not read as what it `expected`. */
  unreadable: { field: string; value: string; expected: string }[];
}

/** A field that a rule compares, with its index in an entry's `values`. */
interface Compared {
  field: string;
  slot: number;
  expected: string;
  canRead(text: string): boolean;
}

/** The most values to look at in each block, among the entries that are parsed anyway. */
const LOOKS_A_BLOCK = 1024;
/** While a field is unseen, a source's first records are parsed for the survey: this many values of them in all. */
const FIRST_LOOKS = 20_000;
/** After the first records, the survey parses one record in this many. */
const RECORDS_A_SAMPLE = 4096;
/** Listing an entry's keys is slow, so that is done for the first samples, and then for one in as many. */
const NAMED_SAMPLES = 16;
const [MOST_NAMES, MOST_LISTED, LONGEST_TEXT] = [1000, 50, 200];

/** Every entry has these, or has them only when something unusual has happened. */
const NEVER_REPORTED = ['plainText', 'parseError', '_repeats'];
/** The ways in which logs say that there is no value. */
const NO_VALUE = ['', '-'];

function leavesOf(check: Check, leaves: Check[] = []): Check[] {
  const parts = partsOf(check);
  if (!parts) leaves.push(check);
  else for (let i = 0; i < parts.length; i++) leavesOf(parts[i]!, leaves);
  return leaves;
}

/** Keeps track of the fields that a plan's checks test and no entry has had, and of values that they cannot read. */
export class FieldSurvey {
  readonly #fields: readonly string[];
  /** Indexes in `#fields`. */
  #unseen: number[];
  #compared: Compared[];
  #unreadable: FieldReport['unreadable'] = [];
  #names = new Set<string>();
  /** The levels that the level checks know. An entry with any other counts as having none. Empty with no level check. */
  #levels = new Set<string>();
  #looksLeft = 0;
  #samplesDue: number;
  #sampled = 0;
  /** The last report's list, until a field is seen or a name is learned. */
  #listed: FieldReport['unseen'] | undefined;

  /** `expected` are the plan's checks for the survey alone, `fields` name an entry's values, and `pipelines` are the format's. */
  constructor(
    checks: readonly Check[],
    expected: readonly Check[],
    fields: readonly string[],
    pipelines: readonly string[],
  ) {
    const slots = new Map(fields.map((field, slot) => [field, slot]));
    const testing: Check[] = [];
    // `NAME.*` is absent until a line passes that pipeline's filters, which in a healthy log none may do. Nor is any
    // other field of it expected.
    const outsidePipelines = expected.filter(({ field }) => !pipelines.some((name) => field!.startsWith(`${name}.`)));
    const optional = new Set([...NEVER_REPORTED, ...pipelines.map((name) => `${name}.*`)]);
    const compared = new Map<string, Compared>();
    const compare = (field: string, expected: string, canRead: Compared['canRead']) =>
      compared.set(`${expected} ${field}`, { field, slot: slots.get(field)!, expected, canRead });
    for (const leaf of leavesOf({ all: [...checks, ...outsidePipelines] })) {
      const { field, level, minLevel } = leaf;
      // `pattern` reads the record's whole text where there is no `data`.
      if (leaf.pattern !== undefined || field === ANY_FIELD || field === ANY_TEXT) continue;
      testing.push(leaf);
      // A rule that asks whether a field is absent is written for logs that may lack it.
      if (leaf.exists === false || leaf.isNull !== undefined) optional.add(field!);
      const named = level ?? minLevel;
      if (named !== undefined) for (const one of [...LEVELS, normalizeLevel(named)]) this.#levels.add(one);
      if (minLevel !== undefined) compare('level', 'a level', (text) => this.#levels.has(text));
      const bound = leaf.gt ?? leaf.gte ?? leaf.lt ?? leaf.lte;
      if (bound === undefined) continue;
      const { name, read } = scaleOf(bound)!;
      compare(field!, name, (text) => !Number.isNaN(read(text)) || isComparable(leaf, text));
    }
    const watched = fieldsOf({ all: testing }).filter((field) => !field.endsWith(IS_NULL) && !optional.has(field));
    this.#fields = fields;
    this.#unseen = watched.map((field) => slots.get(field)!);
    this.#compared = [...compared.values()];
    this.#samplesDue = Math.max(NAMED_SAMPLES, FIRST_LOOKS / Math.max(fields.length, 4));
  }

  /** Called with every entry that is parsed. It returns at once when the block's share is used up. */
  note(entry: Entry): void {
    if (this.#looksLeft > 0) this.#look(entry.values);
  }

  /** Called before the first of a block's records is parsed. */
  beginBlock(): void {
    this.#looksLeft = this.#unseen.length + this.#compared.length > 0 ? LOOKS_A_BLOCK : 0;
  }

  /**
   * Called after a block's candidates are parsed. While a field is unseen, it parses some of the block's other records.
   * `scanFor` gives a scan that parses the plan's fields or, with `names`, `ALL_FIELDS` and then `MAPPED_FIELDS`.
   */
  endBlock(size: number, scanFor: (names: boolean) => BlockScan): void {
    if (this.#unseen.length === 0) return;
    this.#samplesDue += size / RECORDS_A_SAMPLE;
    const count = Math.min(size, Math.floor(this.#samplesDue));
    if (count === 0) return;
    this.#samplesDue -= count;
    const scan = scanFor(false);
    let namesScan: BlockScan | undefined;
    for (let i = 0; i < count && this.#unseen.length > 0; i++) {
      const index = Math.floor((i * size) / count);
      const { error, values } = scan.peek(index);
      if (error !== undefined) continue;
      this.#look(values);
      const isNamed = ++this.#sampled <= NAMED_SAMPLES || this.#sampled % NAMED_SAMPLES === 0;
      if (!isNamed || this.#unseen.length === 0) continue;
      namesScan ??= scanFor(true);
      this.#learnNames(namesScan.peek(index).values);
    }
  }

  /** Undefined while there are unseen fields and no entry has parsed, since nothing is known then. */
  get report(): FieldReport | undefined {
    if (this.#unseen.length > 0 && this.#sampled === 0) return undefined;
    this.#listed ??= this.#list();
    const [sampled, unseen] = [this.#sampled, this.#listed];
    return { sampled, unseen, moreUnseen: this.#unseen.length - unseen.length, unreadable: [...this.#unreadable] };
  }

  #list(): FieldReport['unseen'] {
    // The level comes first, as a health alert depends on it.
    const fields = this.#unseen
      .map((slot) => this.#fields[slot]!)
      .sort((a, b) => Number(b === 'level') - Number(a === 'level'));
    return fields.slice(0, MOST_LISTED).map((field) => {
      const others = [...this.#names].filter((name) => name !== field);
      return { field, nearest: nearestName(field, others) };
    });
  }

  #look(values: Entry['values']): void {
    this.#looksLeft -= this.#unseen.length + this.#compared.length;
    for (const slot of this.#unseen) {
      const text = values[slot];
      if (text === undefined) continue;
      if (this.#fields[slot] === 'level' && this.#levels.size > 0 && !this.#levels.has(text)) continue;
      this.#unseen = this.#unseen.filter((other) => other !== slot);
      this.#listed = undefined;
    }
    for (const one of this.#compared) {
      const text = values[one.slot];
      if (text === undefined || one.canRead(text) || NO_VALUE.includes(text)) continue;
      this.#unreadable.push({ field: one.field, value: detach(text.slice(0, LONGEST_TEXT)), expected: one.expected });
      this.#compared = this.#unreadable.length < MOST_LISTED ? this.#compared.filter((other) => other !== one) : [];
      if (this.#compared.length === 0) return;
    }
  }

  #learnNames([all, ...builtIn]: Entry['values']): void {
    const names = [...Object.keys(JSON.parse(all!)), ...MAPPED_FIELDS.filter((_, i) => builtIn[i] !== undefined)];
    for (const name of names) {
      if (this.#names.size >= MOST_NAMES || name.length > LONGEST_TEXT || this.#names.has(name)) continue;
      this.#names.add(name);
      this.#listed = undefined;
    }
  }
}
