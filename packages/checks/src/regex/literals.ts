import { type AST, RegExpParser } from '@eslint-community/regexpp';
import { LRUCache } from 'lru-cache';

/** More alternatives than this are not multiplied out. */
const MOST = 32;
/** A class that lists up to this many characters counts as their alternatives. */
const MOST_IN_CLASS = 3;

/** Lists of texts, the longest first. Every match of the regex holds at least one text of each list. */
export const requiredLiterals = (source: string): string[][] => literalsBySource.memo(source);

const literalsBySource = new LRUCache({ max: 20_000, memoMethod: findLiterals });

function findLiterals(source: string): string[][] {
  const { alternatives } = new RegExpParser().parsePattern(source);
  const lists = alternatives.length === 1 ? runsOf(alternatives[0]!.elements) : [ofAlternatives(alternatives).required];
  return lists.filter((texts) => shortest(texts) > 0).sort((a, b) => shortest(b) - shortest(a));
}

interface Literals {
  required: string[];
  /** The part matches these texts and no others, so they can be joined to their neighbours. */
  exact: boolean;
}

const UNKNOWN: Literals = { required: [''], exact: false };

function shortest(texts: string[]): number {
  return texts.reduce((least, text) => Math.min(least, text.length), Infinity);
}

function ofAlternatives(alternatives: AST.Alternative[]): Literals {
  const each = alternatives.map(({ elements }) => ofSequence(elements));
  return { required: each.flatMap(({ required }) => required), exact: each.every(({ exact }) => exact) };
}

/** The texts that each stretch of a sequence requires. A single stretch means that the sequence matches only its texts. */
function runsOf(elements: AST.Element[]): string[][] {
  const choices: string[][] = [];
  let run = [''];
  for (const { required, exact } of elements.map(ofElement)) {
    if (exact && run.length * required.length <= MOST) {
      run = run.flatMap((head) => required.map((tail) => head + tail));
    } else {
      choices.push(run, required);
      run = exact ? required : [''];
    }
  }
  return [...choices, run];
}

function ofSequence(elements: AST.Element[]): Literals {
  const runs = runsOf(elements);
  return { required: runs.reduce((a, b) => (shortest(b) > shortest(a) ? b : a)), exact: runs.length === 1 };
}

function ofElement(element: AST.Element): Literals {
  switch (element.type) {
    case 'Character':
      return { required: [String.fromCharCode(element.value)], exact: true };
    case 'CharacterClass': {
      const members = element.elements.flatMap((one) => (one.type === 'Character' ? ofElement(one).required : []));
      const isList = !element.negate && members.length === element.elements.length;
      return isList && members.length > 0 && members.length <= MOST_IN_CLASS
        ? { required: members, exact: true }
        : UNKNOWN;
    }
    case 'Assertion':
      return { required: [''], exact: true };
    case 'Group':
      return element.modifiers ? UNKNOWN : ofAlternatives(element.alternatives);
    case 'CapturingGroup':
      return ofAlternatives(element.alternatives);
    case 'Quantifier': {
      const inner = ofElement(element.element);
      if (element.min > 0) return { required: inner.required, exact: inner.exact && element.max === 1 };
      return inner.exact && element.max === 1 ? { required: ['', ...inner.required], exact: true } : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}
