// Respells Go's templates, which annotations and `label_format` use, as LogBuddy's.
import { asLiteral, PRINTF_VERB } from '@logbuddy/base';
import { RuleFault } from '@logbuddy/rule-files';
import { Scanner } from './scanner.ts';

/** Literal text, or what goes between a placeholder's braces. */
type Part = string | { inner: string };

/** What a template may name. It gives undefined for any other variable. */
export type Variables = (written: string) => string | undefined;

export const inAnnotation: Variables = (written) => {
  if (written === '$value' || written === '.Value') return 'value';
  const [, label] = /^(?:\$labels|\.Labels)\.(\w+)$/.exec(written) ?? [];
  return label && `group.${label} | default`;
};

export const inPipeline: Variables = (written) =>
  written === '__line__' ? 'plainText' : /^\.\w+$/.test(written) ? `${written.slice(1)} | default` : undefined;

const FILTERS = new Map([
  ...['', '1024', 'Duration', 'Percentage', 'Timestamp'].map((kind) => [`humanize${kind}`, `humanize${kind}`] as const),
  ...['toUpper', 'ToUpper', 'upper'].map((name) => [name, 'upper'] as const),
  ...['toLower', 'ToLower', 'lower'].map((name) => [name, 'lower'] as const),
  ...['TrimSpace', 'trim'].map((name) => [name, 'trim'] as const),
  ['title', 'title'],
]);
const ACTION = /\{\{(-\s)?((?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^"`])*?)(\s-)?\}\}/y;
const MOST_CHARACTERS = 20_000;
const MOST_DEPTH = 10;

const argument = (text: string) => JSON.stringify(text).replaceAll('{', '\\u007b').replaceAll('}', '\\u007d');

function filtered(parts: Part[] | undefined, filter: string): Part[] {
  const [only] = parts ?? [];
  if (parts?.length !== 1 || typeof only !== 'object') throw new RuleFault('a function is given no single variable');
  return [{ inner: `${only.inner} | ${filter}` }];
}

function printf(format: string, values: Part[][]): Part[] {
  const parts: Part[] = [];
  let at = 0;
  for (const { 0: verb, index } of format.matchAll(PRINTF_VERB)) {
    parts.push(
      format.slice(at, index),
      ...(verb === '%%' ? '%' : filtered(values.shift(), `printf: ${argument(verb)}`)),
    );
    at = index + verb.length;
  }
  if (values.length > 0 || format.replace(PRINTF_VERB, '').includes('%'))
    throw new RuleFault(`the format ${JSON.stringify(format)} is not supported`);
  return [...parts, format.slice(at)].filter(Boolean);
}

function call(name: string, values: Part[][]): Part[] {
  const [[first] = [], ...rest] = values;
  if (FILTERS.has(name) && values.length === 1) return filtered(values[0], FILTERS.get(name)!);
  if (name === 'printf' && typeof first === 'string') return printf(first, rest);
  if (name === 'default' && typeof first === 'string' && rest.length === 1)
    return filtered(rest[0], `default: ${argument(first)}`);
  throw new RuleFault(`"${name}" is not supported here`);
}

function actionOf(text: string, variables: Variables): Part[] {
  const scanner = new Scanner(text);
  const variable = (written: string): Part[] => {
    const inner = variables(written);
    if (inner === undefined) throw new RuleFault(`"${written}" is not supported here`);
    return [{ inner }];
  };

  function operand(depth: number): Part[] {
    if (depth > MOST_DEPTH) throw new RuleFault('it is nested too deeply');
    if (scanner.peek('(')) return scanner.bracketed(() => pipeline(depth + 1));
    return scanner.isAtString ? [scanner.string()] : variable(scanner.need(/[$.][\w.]*|__line__/y, 'a variable'));
  }

  function command(depth: number, piped: Part[][]): Part[] {
    if (piped.length === 0 && (!scanner.isAtName || scanner.peek('__line__'))) return operand(depth);
    const name = scanner.name('a function');
    if (name === 'index') return variable(`${scanner.need(/\$labels|\.Labels/y, '$labels')}.${scanner.string()}`);
    if (!FILTERS.has(name) && name !== 'printf' && name !== 'default') return call(name, []);
    const values: Part[][] = [];
    while (!scanner.isDone && !scanner.peek(/[|)]/y)) values.push(operand(depth));
    return call(name, [...values, ...piped]);
  }

  function pipeline(depth: number): Part[] {
    let parts = command(depth, []);
    while (scanner.take('|')) parts = command(depth, [parts]);
    return parts;
  }

  const parts = scanner.isDone ? [] : pipeline(0);
  return scanner.isDone ? parts : scanner.fail('the end of the action');
}

/** Throws a `RuleFault` for a template that LogBuddy's cannot express, such as one with `if` or `range`. */
export function templateOf(go: string, variables: Variables): string {
  if (go.length > MOST_CHARACTERS) throw new RuleFault('it has over 20,000 characters');
  let [done, literal, at] = ['', '', 0];
  for (let open = go.indexOf('{{'); open >= 0; open = go.indexOf('{{', at)) {
    ACTION.lastIndex = open;
    const [action, trimsBefore, inside, trimsAfter] = ACTION.exec(go) ?? [];
    if (action === undefined) throw new RuleFault('a {{ is never closed');
    literal += trimsBefore ? go.slice(at, open).trimEnd() : go.slice(at, open);
    for (const part of actionOf(inside!, variables)) {
      if (typeof part === 'string') literal += part;
      else [done, literal] = [`${done}${asLiteral(literal)}{{${shownAsInGo(part.inner)}}}`, ''];
    }
    at = open + action.length;
    if (trimsAfter) at = go.length - go.slice(at).trimStart().length;
  }
  return done + asLiteral(literal + go.slice(at));
}

/** Go prints every digit of a number, where a summary would round it. */
const shownAsInGo = (inner: string) => (inner === 'value' ? 'value | printf: "%v"' : inner);
