import { type AST, RegExpParser } from '@eslint-community/regexpp';

/** More alternatives than this are not multiplied out. */
const MOST = 32;

/** Texts of which every match of the regex holds at least one; undefined where none are known. */
export function requiredLiterals(source: string): string[] | undefined {
  const { required } = ofAlternatives(new RegExpParser().parsePattern(source).alternatives);
  return shortest(required) > 0 ? required : undefined;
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

function ofSequence(elements: AST.Element[]): Literals {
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
  if (choices.length === 0) return { required: run, exact: true };
  const best = choices.reduce((a, b) => (shortest(b) > shortest(a) ? b : a), run);
  return { required: best, exact: false };
}

function ofElement(element: AST.Element): Literals {
  switch (element.type) {
    case 'Character':
      return { required: [String.fromCharCode(element.value)], exact: true };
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
