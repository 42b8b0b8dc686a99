import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { escapeRegex } from '@logbuddy/base';
import { normalizePattern } from '@logbuddy/checks';

/**
 * For each group of a user's pattern, by index, a regex source for the raw text that comes just before its capture.
 * Undefined where that text is not known. Also undefined where the capture might end in the middle of a word, since the
 * filter relies on finding whole words.
 */
export function prefixesOf(pattern: string): (string | undefined)[] {
  const { source, ignoreCase } = normalizePattern(pattern);
  const prefixes: (string | undefined)[] = [undefined];
  visitRegExpAST(new RegExpParser().parsePattern(source), {
    onCapturingGroupEnter: (group) =>
      prefixes.push(endsWord(group) ? prefixOf(group, ignoreCase) || undefined : undefined),
  });
  return prefixes;
}

/** What comes before or after a node in its own sequence, nearest first. An optional node counts as the node itself. */
export function neighbours(node: AST.Element, step: 1 | -1): AST.Element[] {
  const { parent } = node;
  if (parent.type === 'Quantifier') return parent.max === 1 ? neighbours(parent, step) : [];
  if (parent.type !== 'Alternative') return [];
  const at = parent.elements.indexOf(node);
  const own = step > 0 ? parent.elements.slice(at + 1) : parent.elements.slice(0, at).reverse();
  const outer = parent.parent;
  return outer.type === 'Group' || outer.type === 'CapturingGroup' ? [...own, ...neighbours(outer, step)] : own;
}

function prefixOf(group: AST.CapturingGroup, ignoreCase: boolean): string {
  let prefix = '';
  for (const node of neighbours(group, -1)) {
    const repeated = node.type === 'Quantifier' && node.min > 0;
    const unit = repeated ? node.element : node;
    const literal = unit.type === 'Character' && unit.value > 31 && unit.value < 127 && String.fromCharCode(unit.value);
    if (literal && !(ignoreCase && /[a-z]/i.test(literal))) prefix = escapeRegex(literal) + prefix;
    else if (unit.raw === '\\s') return `[\\s\\x80-\\xff]${prefix}`;
    else break;
    if (repeated) break;
  }
  return prefix;
}

function isDelimiter(node: AST.Element): boolean {
  if (node.type === 'Quantifier') return isDelimiter(node.element);
  if (node.type === 'Character') return /[^\w.+-]/.test(String.fromCharCode(node.value));
  return node.raw === '\\s' || node.raw === '$';
}

function endsWord(group: AST.CapturingGroup): boolean {
  for (const node of neighbours(group, 1)) {
    if (!isDelimiter(node)) return false;
    if (node.type !== 'Quantifier' || node.min > 0) return true;
  }
  // At the very end of a pattern, nothing makes a greedy repeat give back part of a word.
  if (group.parent.parent?.type !== 'Pattern' || group.end < group.parent.end) return false;
  return group.alternatives.every(({ elements }) => {
    const last = elements.at(-1);
    if (last?.type !== 'Quantifier') return last?.type === 'Character' && isDelimiter(last);
    return last.greedy && last.max === Infinity && /^(?:\\[wS]|\.|\[\^(?:\\s|[ ,;"'|&])+\])$/.test(last.element.raw);
  });
}
