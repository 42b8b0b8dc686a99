// Reads a log query: a stream selector, and the stages that follow it.
import type { Check } from '@logbuddy/checks';
import type { Stage } from '@logbuddy/parse';
import { RuleFault } from '@logbuddy/rule-files';
import { LINE_FILTER, MATCH_OPERATOR, matcherOf, readLabelFilter, readLineFilter } from './matchers.ts';
import { regexOf } from './regex.ts';
import { Scanner } from './scanner.ts';
import { inPipeline, templateOf } from './templates.ts';

export interface LogQuery {
  /** One check for each matcher of the selector. */
  selector: Check[];
  /** The labels that the selector fixes with `=`. */
  fixed: Record<string, string>;
  /** The filters that read the line as it came. The raw-text filter is made of these. */
  lineFilters: Check[];
  stages: Stage[];
  unwrapped?: string;
}

type Warn = (message: string) => void;

const MOST_STAGES = 100;
const UNWRAPS = new Map(Object.entries({ duration: 'duration', duration_seconds: 'duration', bytes: 'bytes' }));

export function readSelector(scanner: Scanner): LogQuery {
  scanner.need('{');
  const matchers = scanner.list(() => ({
    label: scanner.name(),
    operator: scanner.need(MATCH_OPERATOR, 'one of = != =~ !~'),
    value: scanner.string(),
  }));
  scanner.need('}');
  const equal = matchers.filter(
    ({ label, operator, value }) =>
      operator === '=' && value !== '' && matchers.filter((other) => other.label === label).length === 1,
  );
  return {
    selector: matchers.map(({ label, operator, value }) => matcherOf(`_labels.${label}`, operator, value)),
    fixed: Object.fromEntries(equal.map(({ label, value }) => [label, value])),
    lineFilters: [],
    stages: [],
  };
}

/** Adds the stages that come next to `query`. */
export function readStages(scanner: Scanner, query: LogQuery, warn: Warn): void {
  const { stages, lineFilters } = query;
  while (stages.length + lineFilters.length <= MOST_STAGES) {
    if (scanner.peek(LINE_FILTER)) {
      const where = readLineFilter(scanner);
      const isRewritten = stages.some((stage) => stage.line !== undefined || stage.unpack || stage.decolorize);
      if (where && isRewritten) stages.push({ where });
      else if (where) lineFilters.push(where);
    } else if (scanner.take('|')) stages.push(...readStage(scanner, query, warn));
    else return;
  }
  throw new RuleFault('a log query has over 100 stages');
}

function readStage(scanner: Scanner, query: LogQuery, warn: Warn): Stage[] {
  const words = ['json', 'logfmt', 'regexp', 'pattern', 'unpack', 'decolorize', 'line_format', 'label_format'] as const;
  const word = scanner.word(...words, 'drop', 'keep', 'unwrap');
  if (word && query.unwrapped) throw new RuleFault('only label filters may follow unwrap');
  switch (word) {
    case 'json':
      return [{ json: readExtractions(scanner, pathOf) }];
    case 'logfmt': {
      // An empty label is an absent one, so --keep-empty changes nothing.
      const flags = scanner.take(/(?:\s*--(?:strict|keep-empty)\b)+/y);
      return [{ logfmt: readExtractions(scanner, String), ...(flags?.includes('strict') && { strict: true }) }];
    }
    case 'regexp':
      return [{ regexp: regexOf(scanner.string()) }];
    case 'pattern':
      return [{ pattern: scanner.string() }];
    case 'unpack':
    case 'decolorize':
      return [{ [word]: true }];
    case 'line_format':
      return [{ line: readTemplate(scanner, word) }];
    case 'label_format':
      return scanner.list(() => {
        const label = scanner.name();
        scanner.need('=');
        return scanner.isAtName
          ? { rename: { [label]: scanner.name() } }
          : { set: { [label]: readTemplate(scanner, word) } };
      });
    case 'drop':
      return readLabelChoices(scanner).map(({ label, test }) => ({ drop: [label], ...(test && { if: test }) }));
    case 'keep': {
      const choices = readLabelChoices(scanner);
      const labels = [...new Set(choices.map(({ label }) => label))];
      const conditional = labels.flatMap((label): Stage[] => {
        const tests = choices.filter((choice) => choice.label === label).map(({ test }) => test);
        return tests.includes(undefined) ? [] : [{ drop: [label], if: { not: { any: tests as Check[] } } }];
      });
      return [...conditional, { keep: labels }];
    }
    case 'unwrap': {
      const name = scanner.name();
      const conversion = scanner.peek('(') ? UNWRAPS.get(name) : 'number';
      if (!conversion) throw new RuleFault(`unwrap has no function ${name}`);
      query.unwrapped = conversion === 'number' ? name : scanner.bracketed(() => scanner.name());
      return [{ value: `${conversion}(${query.unwrapped})` }];
    }
    default:
      return [{ where: readLabelFilter(scanner, warn) }];
  }
}

function readTemplate(scanner: Scanner, stage: string): string {
  const text = scanner.string();
  try {
    return templateOf(text, inPipeline);
  } catch (error) {
    throw error instanceof RuleFault ? new RuleFault(`the template of ${stage}: ${error.message}`) : error;
  }
}

/** `host, ip="fwd"` */
function readExtractions<T>(scanner: Scanner, read: (expression: string) => T): Record<string, T> {
  if (!scanner.isAtName) return {};
  const pairs = scanner.list(() => {
    const label = scanner.name();
    return [label, read(scanner.take('=') ? scanner.string() : label)];
  });
  return Object.fromEntries(pairs);
}

/** `level, method="GET"` */
function readLabelChoices(scanner: Scanner): { label: string; test?: Check }[] {
  return scanner.list(() => {
    const label = scanner.name();
    const operator = scanner.take(MATCH_OPERATOR);
    return { label, test: operator ? matcherOf(label, operator, scanner.string()) : undefined };
  });
}

/** The steps of `request.headers["User-Agent"]` or `servers[0]`. */
function pathOf(expression: string): string[] {
  const scanner = new Scanner(expression);
  const path: string[] = [];
  do {
    if (scanner.take('[')) {
      path.push(scanner.take(/\d+/y) ?? scanner.string());
      scanner.need(']');
    } else {
      if (path.length > 0) scanner.need('.', `"." or "[" in the JSON path ${expression}`);
      path.push(scanner.need(/[^\s.[\]"]+/y, 'a key in a JSON path'));
    }
  } while (!scanner.isDone);
  return path;
}
