// Filter needles for a group of a user's pattern that is a choice of words, such as `(?<level>INFO|ERROR)`.
import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { escapeRegex } from '@logbuddy/base';
import { normalizePattern } from '@logbuddy/checks';
import { neighbours } from './prefixes.ts';

export interface GroupChoices {
  /** Each word, with a regex source that is found in the raw text of every record where the group captures it. */
  words: [word: string, source: string][];
  /** The group captures in every match of the pattern. */
  isRequired: boolean;
}

/** For each group of the pattern, by index. Undefined for a group that is not a choice of ASCII words. */
export function choicesOf(pattern: string): (GroupChoices | undefined)[] {
  const choices: (GroupChoices | undefined)[] = [undefined];
  visitRegExpAST(new RegExpParser().parsePattern(normalizePattern(pattern).source), {
    onCapturingGroupEnter(group) {
      const words = group.alternatives.map(({ elements }) => elements.map(characterOf).join(''));
      const [before, after] = [textBeside(group, -1), textBeside(group, 1)];
      const withSource = (word: string): [string, string] => [word, before + escapeRegex(word) + after];
      const areWords = words.every((word) => /^[!-~]+$/.test(word));
      choices.push(areWords ? { words: words.map(withSource), isRequired: isRequired(group) } : undefined);
    },
  });
  return choices;
}

/** The printable ASCII character that a node stands for, or NUL. */
function characterOf(node: AST.Element): string {
  return node.type === 'Character' && node.value > 31 && node.value < 127 ? String.fromCharCode(node.value) : '\0';
}

/** A regex source for the fixed characters and digits that come right before (-1) or after (1) a group. */
function textBeside(group: AST.CapturingGroup, step: 1 | -1): string {
  const sources: string[] = [];
  for (const node of neighbours(group, step)) {
    const isRepeat = node.type === 'Quantifier' && node.min > 0;
    const unit = isRepeat ? node.element : node;
    if (unit.raw === '\\d') sources.push(unit.raw);
    else if (characterOf(unit) !== '\0') sources.push(escapeRegex(characterOf(unit)));
    else {
      if (step < 0 && (unit.raw === '^' || unit.raw === '\\n')) sources.push('^');
      break;
    }
    if (isRepeat) break;
  }
  return (step < 0 ? sources.reverse() : sources).join('');
}

function isRequired(node: AST.Element): boolean {
  const { parent } = node;
  if (parent.type !== 'Alternative' || parent.parent.alternatives.length > 1) return false;
  return parent.parent.type === 'Pattern' || (parent.parent.type !== 'Assertion' && isRequired(parent.parent));
}
